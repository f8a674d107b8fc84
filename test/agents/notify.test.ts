// Wakes, with a client that introduces itself as Claude Code and starts the hook as that does.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, vi } from "vitest";
import { waitLimit } from "../../src/mcp/wait-limit.js";
import { hookSocket } from "../../src/store/hook-socket.js";
import { test } from "../remote/fixture.js";
import { BIN, eventually, isAlive } from "../support/fixture.js";

const NO_WAKE = { status: 0, message: "" };

function startHook(callId, input, entrypoint = "cli") {
  const hook = spawn(process.execPath, [BIN, "hook"], { env: { ...process.env, CLAUDE_CODE_ENTRYPOINT: entrypoint } });
  onTestFinished(() => hook.kill());
  hook.stdin.end(JSON.stringify({ hook_event_name: "PreToolUse", tool_use_id: callId, tool_input: input }));
  const ended = Promise.all([once(hook, "exit"), textOf(hook.stderr)]);
  return { hook, wake: ended.then(([[status], message]) => ({ status, message })) };
}

/** `notify` resolves with the reply's text, and with a promise of how its hook ends. */
async function agent(cwd, { name = "claude-code", args = [] } = {}) {
  const client = new Client({ name, version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, "mcp", ...args],
    env: process.env,
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input, _meta) =>
    (await client.callTool({ name, arguments: { cwd, ...input }, _meta })).content[0].text;
  const notify = async (name, input) => {
    const callId = randomUUID();
    const { wake } = startHook(callId, { notify: true });
    await eventually(() => expect(existsSync(hookSocket(callId))).toBe(true));
    return { text: await call(name, { ...input, notify: true }, { "claudecode/toolUseId": callId }), wake };
  };
  return { call, notify, transport };
}

/** A command that prints a line and goes on, but only once `open` is called. */
function gate({ root }) {
  const path = join(root, randomUUID());
  execFileSync("mkfifo", [path]);
  return { command: `cat ${path}`, open: () => writeFile(path, "the program's own words\n") };
}

test("a wake has the name and the cue, and leaves the output for the next reply", async ({ place }) => {
  const [{ call, notify }, { command, open }] = [await agent(place.dir), gate(place)];
  const { text, wake } = await notify("run", { name: "job", command: `${command}; exit 3` });
  expect(text).toMatch(/^\[timeout.*will wake you.*\]$/);
  await open();
  expect(await wake).toEqual({
    status: 2,
    message: 'termcue: the terminal "job" has a new cue: exit 3. Call wait for its output.\n',
  });
  expect(await call("wait", { name: "job" })).toBe("the program's own words\n[exit 3]");
});

test.for([
  ["a question", "read -p 'Sure? '", {}, "waits for input"],
  ["a condition", "sleep 600", { until: "own words" }, "match"],
])("%s wakes too", async ([, rest, condition, cue], { place }) => {
  const [{ notify }, { command, open }] = [await agent(place.dir), gate(place)];
  const { wake } = await notify("open", { name: "job", command: `${command}; ${rest}`, ...condition });
  await open();
  expect((await wake).message).toContain(`a new cue: ${cue}.`);
});

test("a shell's command wakes when it is done", async ({ place }) => {
  const [{ call, notify }, { command, open }] = [await agent(place.dir), gate(place)];
  await call("open", { name: "sh" });
  const { wake } = await notify("run", { in: "sh", command: `${command}; false` });
  await open();
  expect((await wake).message).toContain("done, exit 1");
});

test("of several terminals the first wakes, and its name can close no tag and mention no file", async ({ place }) => {
  const [{ call, notify }, { command, open }] = [await agent(place.dir), gate(place)];
  await call("open", { name: "slow", command: "sleep 600", noWait: true });
  await call("open", { name: '"<b> @x $y', command, noWait: true });
  const { wake } = await notify("wait", {});
  await open();
  expect((await wake).message).toContain('"\\u0022\\u003cb\\u003e \\u0040x \\u0024y" has a new cue: exit 0');
});

test("a question that a reply gave does not wake, and the end after it does", async ({ place }) => {
  const [{ call, notify }, { command, open }] = [await agent(place.dir), gate(place)];
  const { wake } = await notify("run", {
    name: "job",
    command: `read -p 'A? '; read -p 'B? '; ${command}; exit 4`,
    timeout: "30s",
  });
  expect(await call("send", { name: "job", text: "a" })).toContain("B?");
  await call("send", { name: "job", text: "b", timeout: 0 });
  await open();
  expect((await wake).message).toContain("exit 4");
});

test("no wake follows an end that the same reply, a later one or its last line gave, or a kill", async ({ place }) => {
  const { call, notify } = await agent(place.dir);
  const quick = await notify("run", { command: "true", timeout: "30s" });
  expect(quick.text).toBe("[exit 0; no wake will follow]");

  const answered = await notify("run", { name: "asks", command: "read -p 'Sure? '", timeout: "30s" });
  expect(await call("send", { name: "asks", text: "y" })).toContain("[exit 0");

  const mentioned = await notify("open", { name: "other", command: "sleep 600", noWait: true });
  const { pid } = await (await (await place.connect()).get("other")).info();
  const outlast = `kill ${pid}; '${process.execPath}' '${BIN}' wait --all other >/dev/null`;
  expect(await call("run", { command: outlast, exit: true })).toContain("meanwhile: other exit");

  const killed = await notify("open", { name: "doomed", command: "sleep 600", noWait: true });
  await call("kill", { name: "doomed" });
  for (const { wake } of [quick, answered, mentioned, killed]) expect(await wake).toEqual(NO_WAKE);
});

test("asking twice wakes once, even if another caller takes the end", async ({ place }) => {
  const [{ notify }, { command, open }] = [await agent(place.dir), gate(place)];
  const first = await notify("open", { name: "job", command, noWait: true });
  const second = await notify("wait", { name: "job" });
  expect(await first.wake).toEqual(NO_WAKE);
  await Promise.all([place.cli(["wait", "job"]), open()]);
  expect((await second.wake).message).toContain("exit 0");
});

test("a slow call that the host has moved to the background holds no wake back", async ({ place }) => {
  vi.stubEnv("CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", "100");
  const [{ call, notify }, job, slow] = [await agent(place.dir), gate(place), gate(place)];
  const { wake } = await notify("open", { name: "job", command: job.command, noWait: true });
  const answer = call("run", { name: "slow", command: slow.command, timeout: "10m" });
  await eventually(async () => expect((await place.cli(["ls"])).stdout).toContain("slow"));
  await job.open();
  expect((await wake).message).toContain('"job"');
  await slow.open();
  expect(await answer).toContain("[exit 0");
});

test("a wake survives a crash of the engine", async ({ place }) => {
  const [{ notify }, { command, open }] = [await agent(place.dir), gate(place)];
  const { wake } = await notify("run", { command: `${command}; exit 3` });
  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  await open();
  expect((await wake).message).toContain("exit 3");
});

test("a wake comes from another machine, over a new link", async ({ place, machine }) => {
  const far = machine();
  const [{ notify }, { command, open }] = [await agent(".", { args: ["--via", far.via] }), gate(place)];
  const { wake } = await notify("run", { command: `${command}; exit 3` });
  process.kill(far.bridges()[0], "SIGKILL");
  await open();
  expect((await wake).message).toContain("exit 3");
});

test.for(["leaves", "is killed"])("no process stays when the server's host %s", async (how, { place }) => {
  const { notify, transport } = await agent(place.dir);
  const { wake } = await notify("open", { name: "job", command: "sleep 600", noWait: true });
  const { pid } = transport;
  // The SDK's own way to close would go on to signal a server that stayed.
  if (how === "leaves") transport._process.stdin.end();
  else process.kill(pid, "SIGKILL");
  expect(await wake).toEqual(NO_WAKE);
  await eventually(() => expect(isAlive(pid)).toBe(false));
});

test("the hook ends at once unless it can wake, and removes its socket when it is ended", async ({ place: _ }) => {
  expect(await startHook(randomUUID(), { command: "true" }).wake).toEqual(NO_WAKE);
  expect(await startHook(randomUUID(), { notify: true }, "sdk-cli").wake).toEqual(NO_WAKE);
  const callId = randomUUID();
  const { hook, wake } = startHook(callId, { notify: true });
  await eventually(() => expect(existsSync(hookSocket(callId))).toBe(true));
  hook.kill();
  expect(await wake).toEqual(NO_WAKE);
  expect(existsSync(hookSocket(callId))).toBe(false);
});

test.for(["unknown", "claude-code", "codex-mcp-client", "opencode"])(
  "%s, with no way to wake it, is told so, and its command runs",
  async (name, { place }) => {
    const { call } = await agent(place.dir, { name });
    const text = await call("run", { command: "sleep 600", notify: true }, { "claudecode/toolUseId": randomUUID() });
    expect(text).toMatch(/^\[timeout: still running.*this host cannot be woken.*\]$/);
  },
);

test("OpenCode's cancel of a call that was answered does not make the reply come again", async ({ place }) => {
  const { call, transport } = await agent(place.dir, { name: "opencode" });
  const sent = vi.spyOn(transport, "send");
  expect(await call("open", { name: "job", command: "echo once; cat" })).toContain("once");
  const requestId = sent.mock.lastCall[0].id;
  await transport.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
  expect(await call("wait", { name: "job" })).not.toContain("once");
});

test("a wait is capped by what its host allows", ({ place: _ }) => {
  vi.stubEnv("MCP_TOOL_TIMEOUT", undefined);
  const seconds = (host, meta = {}) => waitLimit({ host, meta }) / 1000;
  expect([undefined, "claude", "codex", "opencode"].map((host) => seconds(host))).toEqual([50, 1500, 50, 50]);
  expect(seconds("opencode", { progressToken: 1 })).toBe(1500);
  vi.stubEnv("MCP_TOOL_TIMEOUT", "120000");
  vi.stubEnv("TERMCUE_CODEX_TIMEOUT_SEC", "1800");
  expect([undefined, "claude", "codex"].map((host) => seconds(host))).toEqual([50, 100, 1500]);
});
