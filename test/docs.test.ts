import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { runExamples } from "./support/examples.js";
import { execute, ROOT, test } from "./support/fixture.js";

const read = (page) => readFileSync(join(ROOT, page), "utf8");

test("the README's program gives the replies that its comments promise", async ({ place }) => {
  const program = /```js\n(.*?)```/s
    .exec(read("README.md"))[1]
    .replace(/^(const \w+ = )?(await .*); +\/\/ (cue.*)$/gm, "$1check($2, { $3 });");
  const check =
    "const check = (reply, promised) => (assert.deepEqual({ ...reply, ...promised }, reply), console.log(reply.cue), reply);";
  const code = `import assert from "node:assert/strict"; ${check} process.chdir(${JSON.stringify(place.dir)}); ${program}`;
  const result = await execute(process.execPath, ["--input-type=module", "-e", code], { cwd: ROOT });
  expect(result).toEqual({ status: 0, stdout: "input\nexit\ninput\ninput\ndone\nlistening\n", stderr: "" });
});

test.for(["README.md", "docs/cli.md", "docs/people.md"])(
  "the commands of %s print what they say",
  async (page, { place, needs }) => {
    needs("python3");
    needs.that(process.platform === "linux", "the kernel tier");
    expect(await runExamples(place, page)).toBeGreaterThan(1);
  },
);

test("every error code is documented, and every link leads somewhere", () => {
  const codes = read("src/protocol/errors.ts").match(/(?<=\| ")\w+/g);
  expect(codes.filter((code) => !(read("docs/library.md") + read("docs/tasks.md")).includes(`\`${code}\``))).toEqual(
    [],
  );
  const pages = [
    "README.md",
    ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
  ];
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^):#]+)[)#]/g)].map(([, link]) => join(dirname(page), link)),
  );
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});
