import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { BIN, execute, ROOT } from "../support/fixture.js";
import { read, SKILL_FILES, test, tree, write } from "./fixture.js";

const ALL = ["claude", "codex", "gemini", "cursor", "opencode", "pi"];
const SKILL = "skills/termcue/SKILL.md";
const RECORD = ".local/share/termcue/installed.json";
const CLAUDE_PLUGIN = "skills/termcue-notify/.claude-plugin/plugin.json";
const files = (folder) => Object.entries(tree(folder)).flatMap(([path, text]) => (text === false ? [] : path));
const skillsIn = (folder) => SKILL_FILES.map((path) => join(folder, path));
const report = async (run) => JSON.parse((await run).stdout);

describe("where things go", () => {
  test.for([
    ["claude", ".claude.json", ".mcp.json", ".claude"],
    ["codex", ".codex/config.toml", ".codex/config.toml", ".agents"],
    ["gemini", ".gemini/settings.json", ".gemini/settings.json", ".agents"],
    ["cursor", ".cursor/mcp.json", ".cursor/mcp.json", ".agents"],
    ["opencode", ".config/opencode/opencode.json", "opencode.json", ".agents"],
    ["pi", ".pi/agent/mcp.json", ".pi/mcp.json", ".agents"],
  ])(
    "%s, for the user and for a project, and back to nothing",
    async ([host, user, project, skills], { place, install }) => {
      expect(await install(host, "--yes")).toMatchObject({ status: 0, stderr: "" });
      const shared = [".local/bin/termcue", RECORD, ".local/share/termcue/termcue"];
      const [own = [], inProject = []] =
        {
          pi: [[".pi/agent/extensions/termcue.js"]],
          claude: [[`.claude/${CLAUDE_PLUGIN}`], [`.claude/${CLAUDE_PLUGIN}`]],
          opencode: [[".config/opencode/plugins/termcue.js"], [".opencode/plugins/termcue.js"]],
        }[host] ?? [];
      expect(files(place.home)).toEqual([user, ...own, ...skillsIn(skills), ...shared].sort());
      expect(tree(join(place.home, skills, "skills"))).toMatchObject(tree(join(ROOT, "skills")));
      expect(statSync(join(place.home, user)).mode & 0o777).toBe(0o600);
      expect(read(place.home, user)).not.toMatch(/allow|trust|approv|permission/i);

      expect((await install(host, "--project", "--yes")).stdout).toContain("can be committed");
      expect(files(place.dir)).toEqual([project, ...inProject, ...skillsIn(skills)].sort());
      for (const path of [project, ...inProject])
        for (const local of [place.root, ROOT, process.execPath]) expect(read(place.dir, path)).not.toContain(local);

      expect((await install("--remove", "--yes")).stdout).toContain(`with --project in ${place.dir}`);
      expect(files(place.home)).toEqual(shared);
      await install("--remove", "--project", "--yes");
      expect([tree(place.home), tree(place.dir)]).toEqual([{}, {}]);
    },
  );

  test.for([
    ["claude", "CLAUDE_CONFIG_DIR", [".claude.json", CLAUDE_PLUGIN, ...SKILL_FILES]],
    ["codex", "CODEX_HOME", ["config.toml"]],
    ["gemini", "GEMINI_CLI_HOME", [...skillsIn(".agents"), ".gemini/settings.json"]],
    ["opencode", "XDG_CONFIG_HOME", ["opencode/opencode.json", "opencode/plugins/termcue.js"]],
    ["opencode", "OPENCODE_CONFIG_DIR", ["opencode.json", "plugins/termcue.js"]],
    ["pi", "PI_CODING_AGENT_DIR", ["extensions/termcue.js", "mcp.json"]],
  ])("%s follows %s, beside its usual folder", async ([host, variable, expected], { place, install }) => {
    await install(host, "--yes");
    const usual = tree(place.home);
    vi.stubEnv(variable, join(place.root, "other"));
    await install(host, "--yes");
    expect(files(join(place.root, "other"))).toEqual(expected);
    await install(host, "--remove", "--yes");
    expect(existsSync(join(place.root, "other"))).toBe(false);
    expect(Object.keys(tree(place.home))).toEqual(Object.keys(usual));
  });

  test("a project is the git worktree, and never the home folder", async ({ place, install: _ }) => {
    write(join(place.dir, ".git"), "");
    mkdirSync(join(place.dir, "deep"));
    const from = (cwd) => place.json(["install", "claude", "--project", "--yes"], { cwd });
    await from(join(place.dir, "deep"));
    expect(files(place.dir)).toContain(".mcp.json");
    expect((await from(place.home)).error.message).toContain("not a project");
  });

  test("hosts are found by their folder or their program", async ({ place, install }) => {
    expect((await report(install("--json"))).error.code).toBe("hostNotFound");
    expect((await install("emacs")).stderr).toContain(ALL.join(", "));
    mkdirSync(join(place.home, ".gemini"));
    write(join(place.root, "bin/cursor-agent"), "");
    const { steps } = await report(install("--dry-run", "--json"));
    expect(steps.filter(({ key }) => key).flatMap(({ hosts }) => hosts)).toEqual(["Gemini CLI", "Cursor"]);
  });
});

describe("consent", () => {
  test("a dry run shows the entry and the caveat, and writes nothing", async ({ place, install }) => {
    const { status, stdout } = await install(...ALL, "--dry-run", "--yes");
    expect(status).toBe(0);
    expect(stdout).toContain("mcp_servers.termcue in ~/.codex/config.toml");
    expect(stdout).toContain('"env_vars":["SSH_AUTH_SOCK","TERMCUE_HOME","XDG_STATE_HOME"');
    for (const plugin of [`.claude/${CLAUDE_PLUGIN}`, ".config/opencode/plugins/termcue.js"])
      expect(stdout).toContain(`plugin with a hook for notify: ~/${plugin}`);
    expect(stdout).toContain("outside their sandbox");
    expect(stdout).toContain("OpenCode and Pi will not ask");
    expect(tree(place.home)).toEqual({});
  });

  test("without a terminal it neither waits nor takes its input for an answer", async ({ place, install: _ }) => {
    const { status, stdout } = await place.cli(["install", "codex"], { input: "y\n" });
    expect(status).toBe(125);
    expect(stdout).toMatch(/add --yes\. \[confirmationRequired\]/);
    expect(tree(place.home)).toEqual({});
  });

  test.for([
    ["y", 0],
    ["", 1],
    ["no", 1],
    ["\x04", 1],
    ["\x03", 1],
  ])("in a terminal, the answer %j gives status %i", async ([answer, exitCode], { place, install: _, terminals }) => {
    const terminal = await terminals.open("install", `node ${BIN} install codex`);
    expect((await terminal.wait({ until: "[y/N]" })).output).toContain("outside their sandbox");
    await terminal.send(answer, { enter: !/\p{Cc}/u.test(answer) });
    expect(await terminal.wait()).toMatchObject({ cue: "exit", exitCode });
    expect(existsSync(join(place.home, ".codex/config.toml"))).toBe(exitCode === 0);
  });

  test("what changes while the question stands is not lost", async ({ place, install: _, terminals }) => {
    const terminal = await terminals.open("install", `node ${BIN} install claude codex`);
    await terminal.wait({ until: "[y/N]" });
    const skill = write(join(place.home, ".claude", SKILL), "mine");
    const config = write(join(place.home, ".codex/config.toml"), 'model = "new"\n');
    await terminal.send("y");
    expect(await terminal.wait()).toMatchObject({ exitCode: 125 });
    expect(read(skill)).toBe("mine");
    expect(read(config)).toMatch(/^model = "new"\n\n\[mcp_servers\.termcue\]/);
  });
});

describe("ownership", () => {
  test("a second run changes nothing, and needs no consent", async ({ place, install }) => {
    await install(...ALL, "--yes");
    const before = tree(place.home);
    expect(await report(install(...ALL, "--json"))).toMatchObject({ changed: false });
    expect(tree(place.home)).toEqual(before);
  });

  test("installers that run at once all get into the record", async ({ place, install }) => {
    for (const run of await Promise.all(ALL.map((host) => install(host, "--yes")))) expect(run.status).toBe(0);
    await install("--remove", "--yes");
    expect(files(place.home)).toEqual([]);
  });

  test.for([
    [`.claude/${SKILL}`, "my own skill"],
    [".claude.json", '{ "mcpServers": { "termcue": { "command": "mine" } } }'],
  ])("a foreign %s holds up its host alone, and outlasts removal", async ([path, text], { place, install }) => {
    write(join(place.home, path), text);
    const before = tree(place.home);
    const { status, stdout } = await install("claude", "--yes");
    expect(status).toBe(125);
    expect(stdout).toMatch(/termcue did not write it.*\[installConflict\]/s);
    expect(tree(place.home)).toEqual(before);

    expect(await report(install("claude", "codex", "--yes", "--json"))).toMatchObject({ changed: true, error: {} });
    expect(files(place.home)).toContain(".codex/config.toml");
    await install("--remove", "--yes");
    expect(tree(place.home)).toEqual(before);
  });

  test.for([`.agents/${SKILL}`, ".codex/config.toml"])(
    "a changed %s is left alone",
    async (path, { place, install }) => {
      await install("codex", "--yes");
      const changed = read(place.home, path).replace(/"mcp"|$/, '"mine"');
      write(join(place.home, path), changed);
      for (const options of [[], ["--remove"]]) {
        const { error } = await report(install("codex", "--yes", "--json", ...options));
        expect(error).toMatchObject({ code: "installConflict", message: expect.stringContaining("was changed") });
        expect(read(place.home, path)).toBe(changed);
      }
      expect(existsSync(join(place.home, ".local/share/termcue/termcue"))).toBe(path.endsWith(".toml"));
      rmSync(join(place.home, path));
      expect(await install("--remove", "--yes")).toMatchObject({ status: 0 });
      expect(tree(place.home)).toEqual({});
    },
  );

  test("a choice that the host saved in the entry is no obstacle to an update", async ({ place, install }) => {
    await install("codex", "--yes");
    const path = join(place.home, ".codex/config.toml");
    const text = `${read(path)}\n[mcp_servers.termcue.tools.run]\napproval_mode = "approve"\n`;
    write(path, text);
    expect(await install("codex", "--yes")).toMatchObject({ status: 0 });
    expect(await install("codex", "--remove", "--yes")).toMatchObject({ status: 125 });
    expect(read(path)).toBe(text);
  });

  test("files that came with a clone are accepted, and not taken over", async ({ place, install }) => {
    await install("claude", "--project", "--yes");
    rmSync(join(place.home, ".local"), { recursive: true });
    const cloned = tree(place.dir);
    expect(await install("claude", "--project", "--yes")).toMatchObject({ status: 0 });
    await install("claude", "--project", "--remove", "--yes");
    expect([tree(place.dir), tree(place.home)]).toEqual([cloned, {}]);
  });

  test("a skill goes with the last host that reads it, also through a linked folder", async ({ place, install }) => {
    for (const folder of [".agents/skills", ".claude"]) mkdirSync(join(place.home, folder), { recursive: true });
    symlinkSync("../.agents/skills", join(place.home, ".claude/skills"));
    await install("claude", "codex", "pi", "--yes");
    await install("codex", "pi", "--remove", "--yes");
    expect(existsSync(join(place.home, ".claude", SKILL))).toBe(true);
    await install("claude-code", "--remove", "--yes");
    expect(readdirSync(join(place.home, ".agents/skills"))).toEqual([]);
  });

  test.for([
    ['{ "version": 2 }', "versionMismatch"],
    ['{ "version": 1, "items": [{}], "folders": [] }', "malformedConfig"],
    ["{", "malformedConfig"],
  ])("the record %s is refused", async ([text, code], { place, install }) => {
    write(join(place.home, RECORD), text);
    const before = tree(place.home);
    expect((await report(install("codex", "--yes", "--json"))).error.code).toBe(code);
    expect(tree(place.home)).toEqual(before);
  });

  // The digests are literal: a change in how they are made would disown every installation.
  test.for([
    ["cursor", ".cursor/mcp.json", "jsonc", "mcpServers", '{ "mcpServers": { "termcue": { "command": "old" } } }'],
    ["codex", ".codex/config.toml", "toml", "mcp_servers", '[mcp_servers.termcue]\ncommand = "old"\n'],
  ])(
    "%s's entry in a record of format 1 is updated",
    async ([host, config, format, section, text], { place, install }) => {
      const path = write(join(place.home, config), `${format === "toml" ? "#" : "//"} Mine.\n${text}`);
      const item = {
        what: "MCP server",
        place: { kind: "entry", path, format, section, name: "termcue" },
        digests: ["4d33aa47d8992363"],
        setups: [{ host, scope: "user", folder: join(path, "..") }],
      };
      write(join(place.home, RECORD), JSON.stringify({ version: 1, items: [item], folders: [] }));
      expect(await install(host, "--yes")).toMatchObject({ status: 0 });
      expect(read(path)).toMatch(/Mine\..*share\/termcue\/termcue.*"mcp"/s);
      await install(host, "--remove", "--yes");
      expect(read(path)).toContain("Mine.");
      expect(read(path)).not.toContain("termcue");
    },
  );
});

describe("the launcher", () => {
  test("runs termcue, and a note says when its folder is not on PATH", async ({ place, install }) => {
    expect((await install("pi", "--yes")).stdout).toContain("~/.local/bin is not on PATH");
    const env = { PATH: `${place.home}/.local/bin/` };
    expect((await place.cli(["install", "pi"], { env })).stdout).not.toContain("not on PATH");
    expect((await execute("termcue", ["--version"], { env })).stdout).toMatch(/^\d+\.\d+/);
  });

  test("is left out when its path is taken", async ({ place, install }) => {
    const launcher = write(join(place.home, ".local/bin/termcue"), "mine");
    const { status, stdout } = await install("pi", "--yes");
    expect(status).toBe(0);
    expect(stdout).toContain("That path is not free");
    await install("--remove", "--yes");
    expect(files(place.home)).toEqual([".local/bin/termcue"]);
    expect(read(launcher)).toBe("mine");
  });
});
