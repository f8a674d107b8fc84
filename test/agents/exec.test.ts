import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { chooseShell, shellArguments } from "../../src/tools/exec/shell.js";
import { writeYield } from "../../src/tools/exec/tools.js";
import { eventually, isAlive } from "../support/fixture.js";
import { test as base } from "../support/mcp.js";

const test = base.extend({
  tools: async ({ host }, use) => {
    const agent = await host(["--tools", "exec"], { env: { SHELL: "/bin/bash" } });
    const exec = (cmd, args, options) =>
      agent.call("exec_command", { cmd, login: false, yield_time_ms: 30_000, ...args }, options);
    await use({
      ...agent,
      exec,
      write: (session_id, chars, args, options) => agent.call("write_stdin", { session_id, chars, ...args }, options),
    });
  },
});
const SOON = { yield_time_ms: 1 };

test("the result has the text and the fields that models know", async ({ tools }) => {
  expect(tools.tools.map(({ name }) => name)).toEqual(["exec_command", "write_stdin"]);
  const ended = await tools.exec("printf '\\e[31mout\\e[0m\\n'; echo err >&2; exit 3");
  expect(ended.text).toMatch(
    /^Chunk ID: [\da-f]{6}\nWall time: \d+\.\d{4} seconds\nProcess exited with code 3\nOriginal token count: 2\nOutput:\nout\nerr\n$/,
  );
  expect(ended.structuredContent).toEqual({
    ...{ output: "out\nerr\n", exit_code: 3, cue: "exit", original_token_count: 2, output_truncated: false },
    ...{ chunk_id: ended.text.slice(10, 16), wall_time_seconds: expect.any(Number) },
  });
  const asking = await tools.exec("printf '1%%\\r99%%\\n'; read -p 'Name? ' x; echo \"hi $x\"; kill -9 $$", {
    tty: true,
  });
  expect(asking.text).toMatch(
    /\nProcess running with session ID 1\nCue: input.*write_stdin.*\nOriginal token count: 3\nOutput:\n99%\nName\? $/,
  );
  expect(await tools.write(1, "Ada\n")).toMatchObject({ output: "hi Ada\n", exit_code: 137 });
});

test("aliases, the directory, the shell and login", async ({ tools, place }) => {
  mkdirSync(join(place.dir, "sub"));
  writeFileSync(join(place.home, ".bash_profile"), "export FROM_PROFILE=yes\n");
  const output = async (args) => (await tools.call("exec_command", args)).output;
  expect(await output({ command: "pwd", cwd: "sub", login: false, tty: null })).toBe(`${place.dir}/sub\n`);
  expect(await output({ cmd: "echo $PWD $FROM_PROFILE" })).toContain(`${place.dir} yes\n`);
  expect(await output({ cmd: "echo $0 $FROM_PROFILE", shell: "/bin/sh", login: false })).toBe("/bin/sh\n");
  for (const args of [{}, { cmd: " " }, { cmd: "true", workdir: "gone" }, { cmd: "true", shell: "no-such-shell" }]) {
    expect((await tools.call("exec_command", args)).isError).toBe(true);
  }
});

test("a cut keeps the newest output, and names the log", async ({ tools }) => {
  const cut = await tools.exec("seq 100000", { max_output_tokens: 10 });
  expect(cut).toMatchObject({
    output: "99995\n99996\n99997\n99998\n99999\n100000\n",
    output_truncated: true,
    original_token_count: 147_224,
  });
  expect(readFileSync(/all of it is in (.*)/.exec(cut.text)[1], "utf8")).toHaveLength(588_895);
  expect((await tools.exec("seq 100000")).output.length).toBeGreaterThan(39_990);
});

test("a pipe session keeps output between calls, takes only an interrupt, and is replayed", async ({
  tools,
  place,
}) => {
  await tools.exec("mkfifo go");
  // The last line is the shell's own: it ignores an interrupt that comes as a child ends.
  expect(await tools.exec("cat go; seq 29999; echo 30000; exec sleep 600", SOON)).toMatchObject({
    session_id: 1,
    cue: "timeout",
  });
  await tools.exec("echo between >go");
  const [{ logs }] = (await place.json(["ls", "--all"])).filter(({ status }) => status === "running");
  await eventually(() => expect(readFileSync(logs.plain, "utf8").slice(-6)).toBe("30000\n"));
  expect((await tools.write(1, "", { ...SOON, max_output_tokens: 1e5 })).output).toMatch(/^between\n1\n.*\n30000\n$/s);
  expect(await tools.write(1, "x")).toMatchObject({ isError: true, text: expect.stringContaining("tty: true") });
  expect(await tools.write(1, "\u0003")).toMatchObject({ exit_code: 130, output: "" });
  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  const replay = await tools.write(1, undefined, { max_output_tokens: 1e5 });
  expect(replay).toMatchObject({ exit_code: 130, output_truncated: true, output: expect.stringMatching(/\n30000\n$/) });
  expect(Math.ceil(replay.output.length / 1024)).toBe(64);
  for (const [id, chars] of [
    [1, "x"],
    [2, ""],
  ])
    expect((await tools.write(id, chars)).isError).toBe(true);
});

test("a write waits for its cue, and only briefly where there can be none", async ({ tools, host }) => {
  await tools.exec("while read -p '> '; do sleep 1; echo slow; done", { tty: true });
  expect(await tools.write(1, "\n")).toMatchObject({ cue: "input", output: "slow\n> " });
  const blind = await host(["--tools", "exec"]);
  const mute = `'${process.execPath}' -e 'process.stdin.on("data", () => {}); console.log("up")'`;
  expect((await blind.call("exec_command", { cmd: mute, tty: true, login: false, ...SOON })).session_id).toBe(1);
  await eventually(async () =>
    expect((await blind.call("write_stdin", { session_id: 1, ...SOON })).text).toContain("may be waiting"),
  );
  const reply = await blind.call("write_stdin", { session_id: 1, chars: "x\n" });
  expect([reply.cue, reply.wall_time_seconds < 10]).toEqual(["timeout", true]);
});

test("64 sessions may run, and the last 32 that ended are kept", async ({ tools }) => {
  for (let id = 1; id <= 64; id++)
    expect((await tools.exec("read; echo bye", { tty: true, ...SOON })).session_id).toBe(id);
  expect(await tools.exec("true")).toMatchObject({ isError: true, text: expect.stringContaining("resourceLimit") });
  for (let id = 64; id > 30; id--) expect((await tools.write(id, "\n", { yield_time_ms: 30_000 })).exit_code).toBe(0);
  for (let run = 0; run < 40; run++) await tools.exec("true");
  expect([(await tools.write(63)).isError, (await tools.write(62)).output]).toEqual([true, "bye\n"]);
  expect((await tools.exec("sleep 600", SOON)).session_id).toBe(65);
});

test("partial results come while a call waits, and an abort or a shutdown ends the processes", async ({
  tools,
  place,
}) => {
  const pids = (file) => readFileSync(join(place.dir, file), "utf8").trim().split(" ").map(Number);
  const tree = (file) => `sleep 600 & echo $$ $! >${file}; echo started; wait`;
  await tools.exec(tree("other"), SOON);
  const controller = new AbortController();
  const onprogress = ({ message }) => message === "started" && controller.abort();
  await expect(tools.exec(tree("aborted"), {}, { signal: controller.signal, onprogress })).rejects.toThrow(/abort/i);
  await eventually(() =>
    expect([pids("aborted").filter(isAlive), pids("other").filter(isAlive).length]).toEqual([[], 2]),
  );
  await place.cli(["kill", "--all"]);
  expect(pids("other").filter(isAlive)).toHaveLength(2);
  await tools.client.close();
  await eventually(() => expect(pids("other").filter(isAlive)).toEqual([]));
});

base("waits are clamped, and polls back off", () => {
  expect([undefined, 1, 5000, 1e9].map((asked) => writeYield("x", asked, 3, 10_000))).toEqual([
    10_000, 250, 5000, 30_000,
  ]);
  expect([0, 1, 2, 3, 4, 2000].map((polls) => writeYield("", undefined, polls, 10_000) / 1000)).toEqual([
    30, 60, 120, 240, 300, 300,
  ]);
  expect([1, 90_000, 1e9].map((asked) => writeYield("", asked, 2, 10_000))).toEqual([250, 90_000, 300_000]);
});

base("the shell is chosen for each system", () => {
  const on = (platform, env, ...present) => ({ platform, env, exists: vi.fn((path) => present.includes(path)) });
  const both = ["/bin/bash", "/bin/zsh"];
  expect(chooseShell("/bin/dash", "/bin/ksh", on("linux", { SHELL: "/bin/zsh" }))).toBe("/bin/dash");
  expect(chooseShell(undefined, "/bin/ksh", on("linux", { SHELL: "/bin/zsh" }))).toBe("/bin/ksh");
  expect(chooseShell(undefined, undefined, on("linux", { SHELL: "/bin/zsh" }))).toBe("/bin/zsh");
  expect(chooseShell("/usr/bin/fish", undefined, on("linux", {}, ...both))).toBe("/bin/bash");
  expect(chooseShell(undefined, undefined, on("darwin", { SHELL: "/opt/bin/fish" }, ...both))).toBe("/bin/zsh");
  expect(chooseShell("fish", undefined, on("linux", {}))).toBe("/bin/sh");
  const env = { ProgramFiles: "C:\\Program Files", LOCALAPPDATA: "C:\\Local" };
  for (const bash of ["C:\\Program Files\\Git\\bin\\bash.exe", "C:\\Local\\Programs\\Git\\bin\\bash.exe"]) {
    expect(chooseShell(undefined, undefined, on("win32", env, bash))).toBe(bash);
    expect([shellArguments(bash, "x", true), shellArguments(bash, "x", false)]).toEqual([
      ["-lc", "x"],
      ["-c", "x"],
    ]);
  }
  expect(chooseShell(undefined, undefined, on("win32", env))).toBe("cmd.exe");
  expect(shellArguments("C:\\Windows\\CMD.EXE", "dir", true)).toEqual(["/d", "/s", "/c", "dir"]);
  for (const shell of ["powershell.exe", "/usr/bin/pwsh"])
    expect(shellArguments(shell, "ls", true)).toEqual(["-NoLogo", "-NoProfile", "-Command", "ls"]);
});
