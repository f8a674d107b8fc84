import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { runExamples } from "../support/examples.js";
import { ROOT, test } from "../support/fixture.js";

const PAGE = "skills/termcue/SKILL.md";

test("every example of the skill does what it says", async ({ place, needs }) => {
  needs("python3");
  needs("less");
  needs.that(process.platform === "linux", "the kernel tier");
  expect(await runExamples(place, PAGE)).toBe(readFileSync(join(ROOT, PAGE), "utf8").match(/^termcue /gm).length);
});

test("the skill has the front matter that the format asks for", () => {
  const [, name, description] = /^---\nname: (.*)\ndescription: (.*)\n/.exec(readFileSync(join(ROOT, PAGE), "utf8"));
  expect(name).toBe("termcue");
  // A colon and a space would end a plain YAML value.
  expect(description).toMatch(/^(?!.*: ).{1,1024}$/);
});
