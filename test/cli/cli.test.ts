import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { VERBS } from "../../src/tools/table.js";
import { BIN, eventually, execute, isAlive, test } from "../support/fixture.js";

const ASK = 'read -p "Name? " name; echo "hi $name"';

test("the next step reaches the same space and reply cursor", async ({ place }) => {
  const { stdout } = await place.cli(["open", "form", ASK, "--space=-my space", "--owner", "it's me"]);
  const next = /Next: termcue (send .*) TEXT/.exec(stdout)[1];
  await place.cli(["send", "form", "Ada", "--no-enter", "--space=-my space"]);
  const { stdout: end } = await execute("sh", ["-c", `'${process.execPath}' '${BIN}' ${next} '!'`]);
  expect(next).toContain(`--owner='it'\\''s me'`);
  expect(end).toMatch(/hi Ada!\n\[exit 0\]\n$/);
});

test("the text is the output, then one line with the cue and the next step", async ({ place }) => {
  const text = async (...args) => (await place.cli(args)).stdout;
  expect(await text("run", "echo hi")).toBe("hi\n[exit 0]\n");
  expect(await text("open", "my app", `echo hello; ${ASK}`)).toMatch(
    /^hello\n\[input.* at "Name\?"\. Next: termcue send 'my app' TEXT.*\]\n$/,
  );
  expect(await text("open", "my app", "cat")).toContain("already runs a different one: echo hello");
  expect(await text("send", "my app", "--", "-x")).toBe("hi -x\n[exit 0]\n");
  expect(await text("open", "node", "--", process.execPath)).toContain('[input? Probably waiting at ">"');
  await text("open", "sh");
  expect(await text("run", "--in", "sh", "--", "printf", "%s\\n", "a  b")).toBe(
    `a  b\n[done: exit 0, in ${place.dir}]\n`,
  );
  expect(await text("run", "--in", "sh", "read -sp PIN:")).toMatch(/^\[secret.* a password at "PIN:"/);
  expect(await text("run", "--timeout", "100", "sleep 600")).toMatch(
    /^\[timeout: still running.*Next: termcue wait run-\d+/,
  );
});

test("the exit status is safe to chain on", async ({ place }) => {
  await Promise.all([
    place.cli(["open", "sh"]),
    place.cli(["open", "ask", `${ASK}; ${ASK}`]),
    place.cli(["open", "ended", "true"]),
  ]);
  const cases = [
    [0, "run", "true"],
    [7, "run", "--pipe", "exit 7"],
    [137, "run", "kill -9 $$"],
    [127, "run", "no-such-program"],
    [3, "run", "--in", "sh", "(exit 3)"],
    [124, "run", ASK],
    [124, "run", "--timeout", "50", "sleep 600"],
    [124, "run", "--until", "up", "echo up; sleep 600"],
    [0, "open", "up", "--until", "up", "echo up; sleep 600"],
    [124, "wait", "up", "--port", "1", "--timeout", "100"],
    [0, "wait", "up", "--idle", "50"],
    [1, "send", "ask", "x", "--until", "never"],
    [0, "send", "ask", "y", "--regex", "^hi y$"],
    [0, "wait", "ended", "--exit"],
    [1, "wait", "ended", "--until", "never"],
    [1, "wait", "ended", "--url", "http://127.0.0.1:1/"],
    [125, "run", "--", "no-such-program"],
    [125, "wait", "nobody"],
  ];
  for (const [status, ...args] of cases) expect((await place.cli(args)).status, args.join(" ")).toBe(status);
});

test("errors have a code, as one line of JSON or on standard error", async ({ place }) => {
  await place.cli(["open", "a", "cat"]);
  const cases = [
    ["invalidRequest", "frobnicate"],
    ["invalidRequest", "send", "a"],
    ["invalidRequest", "run"],
    ["invalidRequest", "run", "echo", "unquoted"],
    ["invalidRequest", "wait", "a", "--nope"],
    ["invalidRequest", "wait", "a", "--timeout", "soon"],
    ["invalidRequest", "wait", "a", "--exit", "--port", "80"],
    ["invalidRequest", "read", "a", "--lines", "9:1"],
    ["invalidRequest", "run", "--in", "a", "--pipe", "true"],
    ["invalidPattern", "wait", "a", "--regex", "("],
    ["invalidPattern", "read", "a", "--grep", "["],
    ["invalidSize", "resize", "a", "0", "24"],
    ["unknownKey", "press", "a", "x", "Banana"],
    ["directoryNotFound", "run", "--cwd", "nowhere", "true"],
    ["programsRunning", "stop"],
  ];
  for (const [code, ...args] of cases) {
    const { status, stdout } = await place.cli([...args, "--json"]);
    expect([status, stdout.split("\n").length, JSON.parse(stdout)], args.join(" ")).toEqual([
      125,
      2,
      { error: { code, message: expect.any(String) } },
    ]);
  }
  expect(await place.cli(["screen", "b\x1b[2J"])).toMatchObject({
    stdout: "",
    stderr: expect.stringMatching(/^termcue: [^\x1b]*\[terminalNotFound\]\n$/),
  });
  expect((await place.json(["read", "a"])).output).toBe("");
});

test("send reads standard input as people save it", async ({ place }) => {
  await place.cli(["open", "a", "stty -echo; cat -v"]);
  for (const input of ["one\ntwo\n", "one\ntwo", "\ufeffone\r\ntwo\r\n"])
    expect((await place.json(["send", "a", "-"], { input })).output).toBe("one\ntwo");
  expect(
    (await place.json(["send", "a", "-"], { input: Buffer.from("\ufeffone", "utf16le") })).error.message,
  ).toContain("UTF-8");
});

test("read, screen, resize, ls and kill", async ({ place }) => {
  const text = async (...args) => (await place.cli(args)).stdout;
  await text("open", "a", "--env", "N=12", "seq $N; cat # \x1b[31m");
  expect(await text("read", "a", "--grep", "^1.")).toBe("10:10\n11:11\n12:12\n");
  expect(await text("read", "a", "--lines", ":2")).toBe("1:1\n2:2\n");
  expect([await text("read", "a"), await text("read", "a")]).toEqual([
    expect.stringMatching(/^1\n.*12\n$/s),
    "[nothing new]\n",
  ]);
  await text("resize", "a", "40", "3");
  expect(await text("screen", "a")).toBe("11\n12\n[40×3; cursor at row 3, column 1]\n");
  await text("open", "b", "--space", "elsewhere", "true");
  expect(await text("ls")).toMatch(/^NAME.*\na +waiting +\S+ +seq \$N; cat # +\[31m\n$/);
  expect(await text("ls", "--all")).toMatch(/\nb +exited \(0\) +\S+ +elsewhere/);
  expect([await text("kill", "a"), await text("ls")]).toEqual([
    "[killed a]\n",
    `[no terminals in ${place.dir}; 1 elsewhere: termcue ls --all]\n`,
  ]);
});

test("ls tells which terminals wait, also if nobody has waited on them, and takes no cue", async ({
  place,
  terminals,
  needs,
}) => {
  needs.that(process.platform === "linux", "the kernel tier");
  await terminals.run("mkfifo go");
  const commands = { busy: "sleep 600", late: "cat go; read", pin: "read -sp PIN:", sh: undefined, yours: "cat" };
  for (const [name, command] of Object.entries(commands)) await terminals.open(name, command);
  await (await terminals.get("yours")).ask();
  const shows = (states) =>
    eventually(async () => expect((await place.cli(["ls"])).stdout.match(/(?<=\n\S+ +)\S+/g)).toEqual(states));
  await shows(["running", "running", "password", "ready", "person"]);
  await terminals.run(": >go");
  await shows(["running", "waiting", "password", "ready", "person"]);

  const late = await terminals.get("late");
  const info = await late.info();
  expect([info.status, (await terminals.list())[1]]).toEqual(["running", info]);
  expect((await place.json(["ls"]))[1]).toEqual({ ...info, state: "input", unreadLines: 0 });
  expect(await late.wait({ until: "never" })).toMatchObject({ cue: "input" });
});

test("ls notices a program that has stopped waiting without a word", async ({ place, terminals, needs }) => {
  needs.that(process.platform === "linux", "the kernel tier");
  const script = "import signal, time; signal.signal(signal.SIGUSR1, lambda *_: time.sleep(600)); input()";
  const terminal = await terminals.open("a", [needs("python3"), "-c", script]);
  await terminal.wait();
  const [{ state, pid }] = await place.json(["ls"]);
  expect(state).toBe("input");
  process.kill(pid, "SIGUSR1");
  await eventually(async () => expect(await place.json(["ls"])).toMatchObject([{ state: "running" }]));
});

test("kill takes several names, and a wrong one spares no other", async ({ place, terminals }) => {
  for (const name of "abcdefg") await terminals.open(name, "cat");
  expect(await place.cli(["kill", "a", "b", "a"])).toMatchObject({ status: 0, stdout: "[killed a]\n[killed b]\n" });
  expect(await place.json(["kill", "c"])).toEqual({ name: "c", detached: [] });
  expect(await place.json(["kill", "d", "e"])).toMatchObject([{ name: "d" }, { name: "e" }]);
  expect(await place.cli(["kill", "x", "f", "y"])).toMatchObject({
    status: 125,
    stderr: expect.stringMatching(/named "x".*\n.*named "y".*\nThe others were killed: "f"\. \[terminalNotFound\]/),
  });
  for (const words of [[], ["g", "--all"]])
    expect((await place.json(["kill", ...words])).error.code).toBe("invalidRequest");
  expect(await terminals.list()).toMatchObject([{ name: "g", status: "running" }]);
});

test("status starts nothing, and stop ends both processes", async ({ place }) => {
  expect(await place.json(["status"])).toMatchObject({ keeperPid: null, enginePid: null });
  await place.cli(["open", "a", "cat"]);
  const [{ keeperPid, enginePid }, [{ pid }]] = await Promise.all([place.json(["status"]), place.json(["ls"])]);
  const terminal = await (await place.connect()).get("a");
  const waiting = terminal.waitForExit();
  // Calls keep their order, so the wait has begun once this is answered.
  await terminal.info();
  expect(await place.json(["stop", "--force"])).toEqual({ stopped: true, ended: 1 });
  expect((await waiting).exitCode).toBe(143);
  await eventually(() => expect([keeperPid, enginePid, pid].filter(isAlive)).toEqual([]));
  expect(await place.cli(["stop"])).toMatchObject({ status: 0, stdout: "[termcue was not running]\n" });
});

test("the state folder follows XDG", async ({ place }) => {
  const stateDir = async (env) => (await place.json(["status"], { env: { TERMCUE_HOME: undefined, ...env } })).stateDir;
  expect(await stateDir({})).toBe(join(place.home, ".local/state/termcue"));
  expect(await stateDir({ XDG_STATE_HOME: place.dir })).toBe(join(place.dir, "termcue"));
});

test("every verb has help with examples", async ({ place }) => {
  const { stdout } = await place.cli([]);
  for (const { name } of VERBS) {
    expect(stdout).toContain(`\n  ${name} `);
    expect((await place.cli([name, "--help"])).stdout).toMatch(
      new RegExp(`^Usage: termcue ${name} .*Examples:\n  termcue ${name}`, "s"),
    );
  }
});

test("doctor tries the real thing, and gives each problem a remedy", async ({ place, needs }) => {
  needs("zsh");
  const healthy = await place.json(["doctor"], { env: { TERMCUE_PROBE: "portable" } });
  expect(healthy).toMatchObject({
    tier: "portable",
    tierReason: expect.stringContaining("TERMCUE_PROBE"),
    shells: { bash: "marks", zsh: "marks" },
  });
  expect([healthy.stateBytes > 0, await place.json(["ls", "--all"])]).toEqual([true, []]);
  const bin = join(place.root, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "zsh"), "#!/bin/sh\nexit 0\n", { mode: 0o755 });
  const { status, stdout } = await execute(process.execPath, [BIN, "doctor"], {
    env: { ...process.env, PATH: `${bin}:${process.env.PATH}` },
  });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/Problem: zsh starts without marks.*\n {2}Remedy: /)]);
});
