import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../support/fixture.js";
import { VERSION } from "../support/install-copy.js";
import { succeeds, test } from "./fixture.js";

const tool = (name) => join(ROOT, "node_modules/.bin", name);
const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("npm installs it with scripts off, and all of it works", async ({
  place,
  tarball,
  stranger,
  worksFrom,
  worksInPi,
}) => {
  await stranger.npm("install", "--ignore-scripts", tarball.path);
  expect(stranger.registry.megabytes()).toBeLessThan(40);
  const folder = join(place.dir, "node_modules/termcue");
  await worksFrom(folder, join(place.dir, "node_modules/.bin/termcue"));
  await worksInPi(folder);
});

test("pi install takes it with scripts off", async ({ tarball, worksInPi }) => {
  await worksInPi(`npm:termcue@file:${tarball.path}`, { npm_config_ignore_scripts: "true" });
});

test("it holds what runs, the manual and the changelog, and stays small", ({ tarball }) => {
  const paths = tarball.files.map(({ path }) => path);
  const tops = new Set(paths.map((path) => path.split("/")[0]));
  expect([...tops].sort()).toEqual(["CHANGELOG.md", "LICENSE", "README.md", "dist", "docs", "package.json", "skills"]);
  expect(paths.filter((path) => /\.(v8cache|map|built)$/.test(path))).toEqual([]);
  expect(/^## (.*)/m.exec(read("CHANGELOG.md"))[1]).toBe(VERSION);
  expect(tarball.size).toBeLessThan(8e6);
});

test("each package in a bundle has its licence beside it", ({ tarball }) => {
  const paths = tarball.files.map(({ path }) => path);
  expect(paths).toContain("dist/THIRD-PARTY.txt");
  // esbuild names each module in a comment, unless it minifies. So the page's imports are read, and the engine's listed.
  const bundles = paths.filter((path) => /^dist\/[^/]+\.c?js$/.test(path)).map(read);
  const page = readdirSync(join(ROOT, "src/page"), { recursive: true }).filter((path) => /\.tsx?$/.test(path));
  const names = new Set([
    ...["@xterm/headless", "@xterm/addon-unicode11"],
    ...bundles.join("\n").match(/(?<=^\/\/ .*node_modules\/)(@[^/]+\/)?[^/]+(?!.*node_modules)/gm),
    ...page.flatMap((path) => read(`src/page/${path}`).match(/(?<=from ")(@[\w-]+\/)?\w[\w-]*/g) ?? []),
  ]);
  expect([...names]).toEqual(expect.arrayContaining(["ws", "react", "typebox"]));
  const notices = `\n\n${read("dist/THIRD-PARTY.txt")}`;
  for (const name of names) expect(notices.split(`\n\n${name}\n\n`)[1]?.slice(0, 500), name).toMatch(/copyright/i);
  for (const name of ["canvaskit-wasm", "dejavu-mono", "twemoji-colr-font", "unifont"])
    expect(paths).toContain(`dist/pictures/LICENSE-${name}.txt`);
});

test("publint and attw find no fault", async ({ place, tarball }) => {
  await succeeds(tool("publint"), ["run", "--strict", tarball.path], place.dir);
  await succeeds(tool("attw"), [tarball.path, "--profile", "esm-only", "--no-definitely-typed"], place.dir);
});

test("a strict TypeScript program compiles against it", async ({ place, tarball, stranger }) => {
  await stranger.npm("install", "--ignore-scripts", tarball.path, "@types/node");
  cpSync(join(ROOT, "test/package/consumer.ts"), join(place.dir, "consumer.ts"));
  const strict = { strict: true, exactOptionalPropertyTypes: true, skipLibCheck: false };
  const compilerOptions = { ...strict, module: "nodenext", lib: ["es2022"], types: ["node"], noEmit: true };
  writeFileSync(join(place.dir, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  await succeeds(tool("tsc"), [], place.dir);
});
