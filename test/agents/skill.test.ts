import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { runExamples } from "../support/examples.js";
import { BIN, ROOT, test } from "../support/fixture.js";

const PAGE = "skills/termcue/SKILL.md";
const skill = (name) => readFileSync(join(ROOT, "skills", name, "SKILL.md"), "utf8");

test("every example of the skill does what it says", async ({ place, needs }) => {
  needs("python3");
  needs("less");
  needs.that(process.platform === "linux", "the kernel tier");
  expect(await runExamples(place, PAGE)).toBe(readFileSync(join(ROOT, PAGE), "utf8").match(/^termcue /gm).length);
});

test("the example of the skill for tasks runs to its greeting", async ({ place }) => {
  const script = /```sh\n(.*?)```/s.exec(skill("termcue-terminal"))[1];
  const define = `termcue() { node '${BIN}' "$@"; }`;
  const { stdout } = await place.cli(["agent", "--allow", "--", "bash", "-ec", `${define}\n${script}`]);
  expect(JSON.parse(stdout.trim().split("\n").at(-1)).snapshot).toMatchObject({
    text: "Ada\nHi Ada\n",
    task: { state: "succeeded" },
  });
});

test("the skill for tasks has a remedy for every error that their page lists", () => {
  const errors = /\| Error \|.*?\n\n/s.exec(readFileSync(join(ROOT, "docs/tasks.md"), "utf8"))[0];
  const codes = errors.match(/(?<=^\| [^|]*)`\w+`/gm);
  expect(codes).toHaveLength(20);
  expect(codes.filter((code) => !skill("termcue-terminal").includes(code))).toEqual([]);
});

test.for(readdirSync(join(ROOT, "skills")))("%s has the front matter that the format asks for", (folder) => {
  const [, name, description] = /^---\nname: (.*)\ndescription: (.*)\n/.exec(skill(folder));
  expect(name).toBe(folder);
  // A colon and a space would end a plain YAML value.
  expect(description).toMatch(/^(?!.*: ).{1,1024}$/);
});
