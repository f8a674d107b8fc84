// termcue as npx runs it: from a cache that may be cleared at any time.
import { appendFileSync, cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, vi } from "vitest";
import { execute, ROOT } from "../support/fixture.js";
import { read, test, tree, write } from "./fixture.js";

/** Lays the package out as npm does, beside its dependencies. */
function cache(place) {
  const folder = join(place.root, "_npx");
  const own = join(folder, "0123/node_modules/termcue");
  const { files } = JSON.parse(read(ROOT, "package.json"));
  for (const path of ["package.json", ...files.filter((each) => existsSync(join(ROOT, each)))])
    cpSync(join(ROOT, path), join(own, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const install = (...args) => execute("node", [join(own, "dist/bin.cjs"), "install", ...args], { cwd: place.dir });
  return { own, install, clear: () => rmSync(folder, { recursive: true }) };
}

async function runThrough({ command, args }, place) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  const call = { name: "run", arguments: { cwd: place.dir, command: "echo $((6 * 7)) it is" } };
  return (await client.callTool(call).finally(() => client.close())).content[0].text;
}

test("what it writes works after the cache is cleared, and removes itself", async ({ place, install: _ }) => {
  const home = join(place.root, "it's a $HOME");
  vi.stubEnv("HOME", home);
  const npx = cache(place);
  for (const scope of [[], ["--project"]])
    expect(await npx.install("claude", "--yes", ...scope)).toMatchObject({ status: 0 });
  npx.clear();

  for (const config of [join(home, ".claude.json"), join(place.dir, ".mcp.json")])
    expect(await runThrough(JSON.parse(read(config)).mcpServers.termcue, place)).toContain("42 it is");
  await place.cli(["stop", "--force"]);

  const launcher = (...args) => execute(join(home, ".local/bin/termcue"), ["install", ...args], { cwd: place.dir });
  expect((await launcher("claude")).stdout).toContain("[nothing was changed]");
  for (const scope of [["--project"], []])
    expect(await launcher("--remove", "--yes", ...scope)).toMatchObject({ status: 0 });
  expect(existsSync(home)).toBe(false);
});

test("a skill that a pull has updated is still termcue's", async ({ place, install }) => {
  const npx = cache(place);
  appendFileSync(join(npx.own, "skills/termcue/SKILL.md"), "Old advice.\n");
  await npx.install("claude", "--project", "--yes");
  cpSync(join(ROOT, "skills"), join(place.dir, ".claude/skills"), { recursive: true });
  await install("claude", "--project", "--yes");
  await install("--project", "--remove", "--yes");
  expect(tree(place.dir)).toEqual({});
});

test("a new version updates what it owns, and a lasting one needs no copy", async ({ place, install }) => {
  const npx = cache(place);
  const [copy, skills] = [join(place.home, ".local/share/termcue/package"), join(place.home, ".agents/skills")];
  write(join(npx.own, "skills/retired/SKILL.md"), "Only in the old version.");
  await npx.install("codex", "--yes");
  expect(Object.keys(tree(skills))).toContain("retired/SKILL.md");

  rmSync(join(npx.own, "skills/retired"), { recursive: true });
  appendFileSync(join(npx.own, "skills/termcue/SKILL.md"), "News.\n");
  expect((await npx.install("codex", "--yes")).stdout).toMatch(/update +copy of termcue/);
  for (const folder of [skills, join(copy, "skills")]) expect(tree(folder)).toEqual(tree(join(npx.own, "skills")));

  await install("pi", "--yes");
  expect(existsSync(copy)).toBe(false);
  expect(read(place.home, ".local/share/termcue/termcue")).toContain(join(ROOT, "dist/bin.cjs"));
});

test("an installation from before a skill existed gains it, for every host, and loses it on removal", async ({
  place,
  install,
}) => {
  const hosts = ["claude", "codex", "gemini", "cursor", "opencode", "pi"];
  const npx = cache(place);
  rmSync(join(npx.own, "skills/termcue-terminal"), { recursive: true });
  await npx.install(...hosts, "--yes");

  const { status, stdout } = await install(...hosts, "--yes");
  expect(status).toBe(0);
  for (const folder of [".claude/skills", ".agents/skills"]) {
    expect(stdout).toContain(`create    skill: ~/${folder}/termcue-terminal/SKILL.md`);
    const skills = Object.entries(tree(join(place.home, folder))).filter(
      ([path]) => !path.startsWith("termcue-notify"),
    );
    expect(Object.fromEntries(skills)).toEqual(tree(join(ROOT, "skills")));
  }
  expect(read(place.home, ".pi/agent/extensions/termcue.js")).toContain(join(ROOT, "dist/pi.js"));
  await install("--remove", "--yes");
  expect(tree(place.home)).toEqual({});
});
