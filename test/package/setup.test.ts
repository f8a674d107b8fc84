import { renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { digestOf, isInstalled } from "../../scripts/freshness.mjs";
import { write } from "../install/fixture.js";
import { test } from "../support/fixture.js";

const here = { os: [process.platform], cpu: [process.arch] };
const PACKAGES = {
  "node_modules/a": { version: "1.0.0", dependencies: { b: "2" }, optionalDependencies: { native: "1", other: "1" } },
  "node_modules/a/node_modules/b": { version: "2.0.0" },
  "node_modules/native": { version: "1.0.0", optional: true, ...here },
  "node_modules/other": { version: "1.0.0", optional: true, os: ["aix"], cpu: ["ppc64"] },
};

test.for([
  ["an old version", "node_modules/a/package.json", { version: "0.9.0" }],
  ["an old version further down", "node_modules/a/node_modules/b/package.json", { version: "1.0.0" }],
  ["a missing package", "node_modules/a/package.json"],
  ["a missing binary for this system", "node_modules/native/package.json"],
  ["a dependency that the lock file lacks", "package.json", { dependencies: { a: "1", added: "1" } }],
])("node_modules is stale with %s", ([, path, content], { place }) => {
  const put = (file, value) => write(join(place.dir, file), JSON.stringify(value));
  put("package.json", { devDependencies: { a: "1" } });
  put("package-lock.json", { packages: PACKAGES });
  for (const [folder, { version }] of Object.entries(PACKAGES).slice(0, -1)) put(`${folder}/package.json`, { version });
  expect(isInstalled(place.dir)).toBe(true);
  if (content) put(path, content);
  else rmSync(join(place.dir, path));
  expect(isInstalled(place.dir)).toBe(false);
});

test("a build's digest follows contents and names, and neither times nor caches", ({ place }) => {
  const digest = () => digestOf(place.dir, ["src"]);
  const file = write(join(place.dir, "src/deep/a.ts"), "one");
  const seen = [digest()];
  utimesSync(file, 1, 1);
  write(join(place.dir, "src/a.v8cache"), "");
  expect(digest()).toBe(seen[0]);
  for (const change of [
    () => utimesSync(write(file, "two"), 1, 1),
    () => renameSync(file, `${file}x`),
    () => rmSync(`${file}x`),
  ]) {
    change();
    expect(seen).not.toContain(digest());
    seen.push(digest());
  }
});
