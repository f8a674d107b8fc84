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

test.for(["README.md", "docs/cli.md", "docs/jobs.md", "docs/people.md"])(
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

test("the example for Vitest passes, and is the one on its page", async ({ place }) => {
  expect(read("docs/testing.md")).toContain(read("examples/testing/setup.test.mjs"));
  const vitest = [join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--root", "examples/testing"];
  const { status, stdout } = await execute(process.execPath, vitest, {
    cwd: ROOT,
    env: { ...process.env, NO_COLOR: "1" },
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining("2 passed")]);
  expect((await place.json(["status"])).running).toBe(0);
});

test("the page of verbs is their help (`npx vitest run test/docs -u` rewrites it)", async ({ place }) => {
  const help = async (...words) => (await place.cli([...words, "--help"])).stdout.trimEnd();
  const names = (await help()).split("\n\n")[2].match(/(?<=^ {2})\S+/gm);
  const common = /^ {2}--(json|space|owner|via|help)\b.*\n?/gm;
  const sections = [];
  for (const name of names) {
    const text = (await help(name)).replace(common, "").replace(/^Options:\n\n/m, "");
    sections.push(`## ${name}\n\n\`\`\`text\n${text}\n\`\`\``);
  }
  const options = (await help("status")).match(common).join("").trimEnd();
  const intro =
    "This is `termcue VERB --help` for each verb. [Command line](cli.md) has what they have in common. These options are left out below:";
  await expect(
    `# Verbs\n\n${intro}\n\n\`\`\`text\n${options}\n\`\`\`\n\n${sections.join("\n\n")}\n`,
  ).toMatchFileSnapshot(join(ROOT, "docs/verbs.md"));
});
