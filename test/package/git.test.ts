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
  "a global install from git fails rather than leave a broken link, and works by way of npm pack",
  SLOW,
  async ({ place, stranger, worksFrom }) => {
    const prefix = join(place.root, "global");
    const [install, url] = [["install", "--global", "--prefix", prefix], `git+file://${repository(place)}`];
    const refused = await execute("npm", [...install, url], { cwd: place.dir });
    // npm's two runs write to one folder, so at times it fails by itself before the build can refuse.
    expect(refused.status).not.toBe(0);
    expect(refused.stderr).toMatch(/Run `npm pack URL`|git dep preparation failed/);
    await stranger.npm("pack", url);
    const tarball = readdirSync(place.dir).find((name) => name.endsWith(".tgz"));
    await stranger.npm(...install, "--ignore-scripts", `./${tarball}`);
    await worksFrom(join(prefix, "lib/node_modules/termcue"), join(prefix, "bin/termcue"));
  },
);

test("pi install builds it from a git URL", SLOW, async ({ place, pi, stranger, worksInPi }) => {
  await worksInPi(await serveRepository(repository(place)));
  expectLightBuild(stranger, pi.folder);
});
