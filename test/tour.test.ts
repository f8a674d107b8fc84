import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { execute, ROOT, test } from "./support/fixture.js";

test("the main job runs without a terminal and leaves nothing behind", async ({ place }) => {
  const env = { ...process.env, TMPDIR: place.dir };
  const { status, stdout, stderr } = await execute(process.execPath, [join(ROOT, "examples/tour.mjs")], { env });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  for (const cue of ["input", "exit", "done", "listening"]) expect(stdout).toContain(`cue: ${cue}`);
  expect(stdout).toContain("says: hello");
  expect(readdirSync(place.dir).filter((name) => name.startsWith("termcue"))).toEqual([]);
});

test("the main job runs in a terminal", async ({ terminals }) => {
  const tour = await terminals.open("tour", [process.execPath, join(ROOT, "examples/tour.mjs")]);
  const { exitCode, screen } = await tour.waitForExit({ timeoutMs: 100_000 });
  expect(screen).toContain("says: hello");
  expect(exitCode).toBe(0);
});
