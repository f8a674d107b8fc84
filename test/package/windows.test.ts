// Windows is only pretended here: process.platform says so, and loading anything native fails the test.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { tree } from "../install/fixture.js";
import { BIN, execute, ROOT, test } from "../support/fixture.js";

const PRETEND = `Object.defineProperty(process, "platform", { value: "win32" }); process.dlopen = () => process.exit(99);`;
const module = (code) => ["--input-type=module", "-e", code];

test.for([
  ...["--help", "run true", "status", "doctor", "install --yes", "mcp", "hub", "web"].map((line) => [
    `termcue ${line}`,
    [BIN, ...line.split(" ")],
  ]),
  ["the library", module(`import { connect } from "termcue"; await connect();`)],
  ["the Pi extension", module(`import extension from "./dist/pi.js"; extension({});`)],
  ["a build", ["scripts/setup.mjs"]],
])("%s says to use WSL, and does nothing else", async ([, args], { place }) => {
  const pretend = join(place.root, "pretend.cjs");
  writeFileSync(pretend, PRETEND);
  const { status, stdout, stderr } = await execute(process.execPath, ["--require", pretend, ...args], { cwd: ROOT });
  expect(stderr).toContain("termcue does not run on native Windows. Install and run it in WSL.");
  expect([1, 125]).toContain(status);
  expect(stdout).toBe("");
  expect(Object.keys(tree(place.root))).toEqual(["home", "pretend.cjs", "work"]);
});
