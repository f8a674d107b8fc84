// Real Codex, set up by `termcue install`, with its sandbox on and a scripted model.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { BIN, execute, ROOT } from "../support/fixture.js";
import { test } from "./fixture.js";
import { scriptedModel } from "./scripted-model.js";

const CODEX = join(ROOT, "node_modules/@openai/codex/bin/codex.js");
const REMEDY = "ask the host to approve this command, or use termcue's MCP server";

const mcp = (name, input) => ({ namespace: "mcp__termcue", name, input });
const shell = (cmd) => ({ name: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } });

/** The person's own settings. The temporary folder is closed, so that the sandbox can write the project alone. */
const SETTINGS = `model = "scripted"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, shell_snapshot = false }
sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }
`;

async function setUp({ place, needs, install }, ...options) {
  mkdirSync(join(place.home, ".codex"));
  writeFileSync(join(place.home, ".codex/config.toml"), SETTINGS);
  const sandbox = await execute(process.execPath, [CODEX, "sandbox", "--", "true"], { cwd: place.dir });
  needs.that(sandbox.status === 0, "a system on which Codex's sandbox starts");
  expect(await install("codex", "--yes", ...options)).toMatchObject({ status: 0 });
}

/** What a person's "always allow" does; nobody is there to ask in `codex exec`. */
const ALLOW = 'mcp_servers.termcue.default_tools_approval_mode="approve"';

/** Otherwise Codex begins a turn without a server that is slow to start, and the script does not wait for it. */
const AWAIT_SERVER = ["mcp_servers.termcue.required=true", "mcp_servers.termcue.startup_timeout_sec=100"];

async function codex(place, calls, { settings = [], env } = {}) {
  const model = await scriptedModel(calls);
  const provider = `model_providers.loopback={name="loopback",base_url="${model.url}",wire_api="responses"}`;
  const overrides = [provider, "model_provider=loopback", ...AWAIT_SERVER, ...settings].flatMap((setting) => [
    "-c",
    setting,
  ]);
  const run = await execute(process.execPath, [CODEX, "exec", "--skip-git-repo-check", ...overrides, "Go."], {
    cwd: place.dir,
    env: { ...process.env, ...env },
  }).finally(model.close);
  expect(run.stdout, run.stderr).toContain("The script has ended.");
  return model;
}

test("Codex finds the skills, and drives a terminal over MCP while its own commands are confined", async ({
  place,
  needs,
  install,
}) => {
  await setUp({ place, needs, install });
  const outside = join(place.root, "outside");
  const model = await codex(
    place,
    [
      shell(`touch ${outside}`),
      mcp("open", { name: "greeter", cwd: place.dir, command: "read -p 'Name? ' n; echo \"Hello, $n\"; cat" }),
      mcp("send", { name: "greeter", text: "Ada" }),
      mcp("run", { cwd: place.dir, command: "echo agent at $SSH_AUTH_SOCK" }),
    ],
    { settings: [ALLOW], env: { SSH_AUTH_SOCK: "/nowhere/agent.sock" } },
  );
  const [touched, opened, sent, ran] = model.results();
  expect(touched).toMatch(/Read-only file system|Operation not permitted|Permission denied/);
  expect(existsSync(outside)).toBe(false);
  expect(opened).toContain("Name?");
  expect(sent).toContain("Hello, Ada");
  expect(ran).toContain("agent at /nowhere/agent.sock");
  for (const skill of ["termcue", "termcue-terminal"])
    expect(JSON.stringify(model.requests[0].input)).toContain(`${skill}/SKILL.md`);
  // The server was given TERMCUE_HOME, so the person's command line sees the terminal, which outlasted Codex.
  expect((await place.cli(["screen", "greeter"])).stdout).toContain("Hello, Ada");
});

test("as installed, Codex runs nothing through termcue without approval", async ({ place, needs, install }) => {
  await setUp({ place, needs, install });
  const model = await codex(place, [mcp("run", { cwd: place.dir, command: "touch ran" })]);
  expect(model.results()[0]).toMatch(/approval|cancelled/);
  expect(readdirSync(place.dir)).not.toContain("ran");
});

test("Codex starts the server from a trusted project's config", async ({ place, needs, install }) => {
  await setUp({ place, needs, install }, "--project");
  appendFileSync(join(place.home, ".codex/config.toml"), `[projects."${place.dir}"]\ntrust_level = "trusted"\n`);
  appendFileSync(join(place.dir, ".codex/config.toml"), 'default_tools_approval_mode = "approve"\n');
  const model = await codex(place, [mcp("run", { cwd: place.dir, command: "echo $((6 * 7)) it is" })]);
  expect(model.results()[0]).toContain("42 it is");
});

describe.each([
  ["with no keeper", false],
  ["with a keeper outside", true],
])("inside the sandbox, %s,", (_, keeper) => {
  test("the command line refuses, and names the remedy", async ({ place, needs, install }) => {
    await setUp({ place, needs, install });
    if (keeper) await place.cli(["open", "sh"]);
    const [termcue, outside] = [join(place.home, ".local/bin/termcue"), join(place.root, "outside")];
    const model = await codex(place, [
      shell(`${termcue} run 'touch ${outside}'`),
      shell(`${termcue} send sh 'touch ${outside}'`),
      // A state folder that the sandbox can write is no help, since it still denies sockets.
      shell(`TERMCUE_HOME=${place.dir}/state ${termcue} run 'touch ${outside}'`),
    ]);
    expect(model.results()).toHaveLength(3);
    for (const result of model.results()) {
      expect(result).toContain("exited with code 125");
      expect(result).toContain(REMEDY);
      expect(result).toContain("[sandboxed]");
    }
    expect(existsSync(outside)).toBe(false);
    expect(await place.json(["status"])).toMatchObject(keeper ? { running: 1, ended: 0 } : { keeperPid: null });
  });

  test("a sandbox that allows sockets gets no process outside it either", async ({ place, needs, install }) => {
    await setUp({ place, needs, install });
    needs.that(process.platform === "linux", "Linux, where termcue can tell a caller's sandbox");
    if (keeper) await place.cli(["open", "sh"]);
    const [termcue, outside] = [join(place.home, ".local/bin/termcue"), join(place.root, "outside")];
    const own = `TERMCUE_HOME=${place.dir}/state ${termcue}`;
    const model = await codex(
      place,
      [shell(`${termcue} run 'touch ${outside}'`), shell(`${own} run 'touch ${outside}'; ${own} stop`)],
      { settings: ["sandbox_workspace_write.network_access=true"] },
    );
    const [shared, inside] = model.results();
    expect(shared).toContain(REMEDY);
    expect(inside).toMatch(/touch: .*Read-only file system/);
    expect(existsSync(outside)).toBe(false);
  });
});

test("Codex shows the model the exec tools' cue line, advice and log", async ({ place, needs, install }) => {
  await setUp({ place, needs, install });
  const exec = (input) => mcp("exec_command", { login: false, shell: "/bin/bash", ...input });
  const server = [
    `mcp_servers.termcue.command="${process.execPath}"`,
    `mcp_servers.termcue.args=["${BIN}","mcp","--tools","exec"]`,
  ];
  const model = await codex(
    place,
    [
      exec({ cmd: "read -p 'Name? '; read -sp 'Password: '", tty: true }),
      mcp("write_stdin", { session_id: 1, chars: "Ada\n" }),
      exec({ cmd: "seq 100000", max_output_tokens: 10 }),
    ],
    { settings: [ALLOW, ...server] },
  );
  const [asked, secret, cut] = model.results();
  expect(asked).toMatch(/Cue: input: waiting at .*Name\?.*Next: write_stdin/);
  expect(secret).toMatch(/It is the person's to type.*termcue attach exec-1/);
  expect(readFileSync(/all of it is in (.*?plain\.log)/.exec(cut)[1], "utf8")).toHaveLength(588_895);
});
