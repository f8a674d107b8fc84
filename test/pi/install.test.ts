// `pi install` is tested in test/package/.
import { expect } from "vitest";
import { ROOT } from "../support/fixture.js";
import { test } from "./fixture.js";
import { exec } from "./model.js";

test("termcue install sets it up, also beside a copy that Pi installed", async ({ pi, place }) => {
  expect((await place.cli(["install", "pi", "--yes"])).status).toBe(0);
  for (const packages of [[], [ROOT]]) {
    pi.configure({ packages });
    expect((await pi.print(exec("echo $((6*7))")))[0]).toContain("Output:\n42");
    expect(JSON.stringify(pi.model.requests.at(-1).messages[0])).toContain("termcue-terminal/SKILL.md");
  }
});
