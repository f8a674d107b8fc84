import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { execute, test } from "../support/fixture.js";
import { installCopy } from "../support/install-copy.js";

function install(place) {
  const dist = join(installCopy(place, "99.0.0").root, "dist");
  const caches = () => readdirSync(dist).filter((name) => name.endsWith(".v8cache"));
  const version = async () => (await execute(process.execPath, [join(dist, "bin.cjs"), "--version"])).stdout.trim();
  return { dist, caches, version, cache: () => join(dist, caches()[0]) };
}

test("the first calls write a code cache, which later ones leave alone", async ({ place }) => {
  const { caches, cache, version } = install(place);
  for (let call = 0; call < 8; call++) await version();
  const { ino, mtimeMs } = statSync(cache());
  expect(await version()).toBe("99.0.0");
  expect(statSync(cache())).toMatchObject({ ino, mtimeMs });
  expect(caches()).toHaveLength(1);
});

test("a changed bundle of the same length never runs from the old cache", async ({ place }) => {
  const { dist, version } = install(place);
  await version();
  const bundle = join(dist, "bin.bundle.cjs");
  writeFileSync(bundle, readFileSync(bundle, "utf8").replaceAll("99.0.0", "99.0.1"));
  expect(await version()).toBe("99.0.1");
});

test("a cache that is cut short, or cannot be written, fails no call", async ({ place }) => {
  const { caches, cache, version } = install(place);
  await version();
  const whole = readFileSync(cache());
  for (const length of [0, whole.indexOf("\n") + 1, whole.indexOf("\n") + 2, 2000]) {
    writeFileSync(cache(), whole.subarray(0, length));
    expect(await version()).toBe("99.0.0");
    expect(statSync(cache()).size).toBeGreaterThan(length);
  }
  const path = cache();
  rmSync(path);
  mkdirSync(path);
  expect(await version()).toBe("99.0.0");
  expect(caches()).toHaveLength(1);
});
