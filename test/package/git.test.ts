import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { execute, ROOT } from "../support/fixture.js";
import { test } from "./fixture.js";
import { repository, serveRepository } from "./sources.js";

/** Each installs and builds, some of them twice. */
const SLOW = { timeout: 400_000 };
const TOOLS = Object.keys(JSON.parse(readFileSync(join(ROOT, "test/tools/package.json"), "utf8")).devDependencies);

function expectLightBuild({ registry }, folder) {
  expect(registry.names()).toContain("esbuild");
  // Some bundled packages name types as their peers.
  expect(registry.names().filter((name) => TOOLS.includes(name) && !name.startsWith("@types/"))).toEqual([]);
  expect(registry.megabytes()).toBeLessThan(220);
  expect(readdirSync(folder, { recursive: true }).filter((path) => path.endsWith("node_modules/esbuild"))).toEqual([]);
}

test("npm builds it from a git URL, and all of it works", SLOW, async ({ place, stranger, worksFrom, worksInPi }) => {
  await stranger.npm("install", `git+file://${repository(place)}`);
  expectLightBuild(stranger, place.dir);
  const folder = join(place.dir, "node_modules/termcue");
  await worksFrom(folder, join(place.dir, "node_modules/.bin/termcue"));
  await worksInPi(folder);
});

test(
  "so does npm install --global, which refuses where it would leave a broken link",
  SLOW,
  async ({ place, stranger, worksFrom }) => {
    const prefix = join(place.root, "global");
    const install = ["install", "--global", "--prefix", prefix, `git+file://${repository(place)}`];
    const refused = await execute("npm", install, { cwd: place.dir });
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("Add --install-links") });
    await stranger.npm(...install, "--install-links");
    await worksFrom(join(prefix, "lib/node_modules/termcue"), join(prefix, "bin/termcue"));
  },
);

test("pi install builds it from a git URL", SLOW, async ({ place, pi, stranger, worksInPi }) => {
  await worksInPi(await serveRepository(repository(place)));
  expectLightBuild(stranger, pi.folder);
});
