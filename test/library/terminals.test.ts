import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { TermcueError } from "termcue";
import { expect, vi } from "vitest";
import { eventually, execute, isAlive, ROOT, test } from "../support/fixture.js";

const script = (code) => execute(process.execPath, ["--input-type=module", "-e", code], { cwd: ROOT });
const names = async (terminals) => (await terminals.list()).map(({ name }) => name);

test("open describes the terminal, and gives a running name's terminal back", async ({ terminals, place }) => {
  const first = await terminals.open("a", "cat", { cols: 80, rows: 24 });
  expect(await first.info()).toMatchObject({
    ...{ name: "a", paneId: first.paneId, command: "cat", cwd: place.dir, status: "running", cols: 80, rows: 24 },
    ...{ exitCode: null, signal: null, owner: `${process.pid}@${hostname()}`, logs: first.logs },
  });
  expect(terminals.stateDir).toBe(place.stateDir);
  expect((await terminals.open("a", "sleep 9")).paneId).toBe(first.paneId);
  const many = await Promise.all(Array.from({ length: 10 }, () => terminals.open("b", "cat")));
  expect(new Set(many.map(({ paneId }) => paneId)).size).toBe(1);
});

test("an ended name is replaced, and its logs start over", async ({ terminals }) => {
  const old = await terminals.open("a", "echo one");
  await old.waitForExit();
  expect(await terminals.list()).toMatchObject([{ name: "a", status: "exited", exitCode: 0 }]);
  const fresh = await terminals.open("a", "echo two");
  await fresh.waitForExit();
  expect(readFileSync(fresh.logs.plain, "utf8")).toBe("two\n");
  expect(readFileSync(fresh.logs.raw, "utf8")).toBe("two\r\n");
  await expect(old.screen()).rejects.toMatchObject({ code: "terminalNotFound" });
});

test("a failed open leaves the ended terminal of that name alone", async ({ terminals }) => {
  await (await terminals.open("a", "echo one")).waitForExit();
  await expect(terminals.open("a", ["no-such-program"])).rejects.toMatchObject({ code: "commandNotFound" });
  expect(await (await terminals.get("a")).screen()).toBe("one");
});

test("kill frees the name and keeps the logs, and so does leaving a using block", async ({ terminals }) => {
  const terminal = await terminals.open("a", "echo kept; cat");
  const { pid } = await terminal.info();
  await terminal.wait();
  const waiting = terminal.wait({ until: "never" });
  await terminal[Symbol.asyncDispose]();
  expect(await waiting).toMatchObject({ cue: "exit", signal: "SIGTERM" });
  await terminal.kill();
  expect([isAlive(pid), await names(terminals)]).toEqual([false, []]);
  expect(readFileSync(terminal.logs.plain, "utf8")).toBe("kept\n");
});

test("names belong to a worktree, and a miss says where else the name is", async ({ place }) => {
  for (const folder of ["one/.git", "one/sub", "two"]) mkdirSync(join(place.dir, folder), { recursive: true });
  writeFileSync(join(place.dir, "two/.git"), "gitdir: elsewhere");
  const [one, sub, two] = await Promise.all(
    ["one", "one/sub", "two"].map((cwd) => place.connect({ cwd: join(place.dir, cwd) })),
  );
  const dev = await one.open("dev", "cat");
  expect((await sub.get("dev")).paneId).toBe(dev.paneId);
  await expect(two.get("dev")).rejects.toThrow(join(place.dir, "one"));
  expect((await two.open("dev", "cat")).paneId).not.toBe(dev.paneId);
  await two.killAll();
  expect([await names(one), await names(two)]).toEqual([["dev"], []]);
  expect(await names(await place.connect({ space: join(place.dir, "one") }))).toEqual(["dev"]);
});

test("killOwn ends its own and abandoned terminals, and an idle connection holds no process", async ({
  terminals,
  place,
}) => {
  const opener = (name, options) =>
    script(
      `import { connect } from "termcue"; await (await connect(${JSON.stringify(options)})).open("${name}", "cat");`,
    );
  expect((await opener("abandoned", { cwd: place.dir })).status).toBe(0);
  await opener("durable", { cwd: place.dir, owner: `999999999@${hostname()}` });
  await place.cli(["open", "from-cli", "cat"]);
  await terminals.open("mine", "cat");
  await (await place.connect({ owner: "another" })).killOwn();
  expect(await names(terminals)).toEqual(["durable", "from-cli", "mine"]);
  await terminals.killOwn();
  expect(await names(terminals)).toEqual(["durable", "from-cli"]);
});

test("close drops the connection and leaves programs running", async ({ terminals, place }) => {
  const terminal = await terminals.open("a", "sleep 600");
  const waiting = terminal.wait().catch((error) => error);
  terminals.close();
  expect(await waiting).toMatchObject({ code: "connectionClosed" });
  expect(await (await place.connect()).list()).toMatchObject([{ name: "a", status: "running" }]);
});

test("a one-shot is listed while it runs, and can be had by its name", async ({ terminals }) => {
  const reply = await terminals.run('read -p "Name? " name; echo "hi $name"');
  expect(await names(terminals)).toEqual([reply.name]);
  expect(await (await terminals.get(reply.name)).send("Ada")).toMatchObject({
    cue: "exit",
    exitCode: 0,
    output: "hi Ada",
  });
  expect(await names(terminals)).toEqual([]);
  expect(await terminals.run(["printf", "%s|", "a b", "$HOME", "*"])).toMatchObject({ output: "a b|$HOME|*|" });
  await terminals.run("cat", { name: "taken" });
  await expect(terminals.run("true", { name: "taken" })).rejects.toMatchObject({ code: "nameInUse" });
});

test("programs get the defaults, and what the caller adds", async ({ terminals, place }) => {
  mkdirSync(join(place.dir, "sub"));
  const { output } = await terminals.run("echo $TERM $COLORTERM $A $PWD; stty size", { env: { A: "b" }, cwd: "sub" });
  expect(output).toBe(`xterm-256color truecolor b ${place.dir}/sub\n40 120`);
  const bare = await place.cli(["run", "echo $LANG ${COLUMNS_BEFORE}${TMUX}"], { env: { LANG: undefined, TMUX: "x" } });
  expect(bare.stdout).toMatch(/^\S+\.UTF-8\n/);
});

test("bad input gets a stable code and a next step, and harms no other terminal", async ({ terminals, place }) => {
  const cat = await terminals.open("cat", "cat");
  writeFileSync(join(place.dir, "crlf.sh"), "#!/bin/sh\r\necho hi\r\n", { mode: 0o755 });
  const cases = [
    ["commandNotFound", () => terminals.run(["./crlf.sh"])],
    ["terminalNotFound", () => terminals.get("nobody")],
    ["invalidName", () => terminals.open("", "cat")],
    ["invalidName", () => terminals.open("a\x1b[31m", "cat")],
    ["directoryNotFound", () => terminals.open("x", "cat", { cwd: "/no/such/place" })],
    ["directoryNotFound", () => terminals.run("true", { cwd: "/etc/passwd" })],
    ["invalidSize", () => terminals.open("x", "cat", { cols: 0 })],
    ["invalidSize", () => cat.resize(80, 0)],
    ["invalidSize", () => cat.resize(80.5, 1e9)],
    ["commandNotFound", () => terminals.run(["no-such-program"])],
    ["commandNotFound", () => terminals.open("x", undefined, { shell: "no-such-shell" })],
    ["unknownKey", () => cat.press("Hyper+Q")],
    ["invalidPattern", () => cat.expect("")],
    ["invalidPattern", () => cat.send("unsent", { until: 7 })],
    ["invalidRequest", () => cat.expect([])],
    ["invalidRequest", () => cat.waitForPort(70000)],
    ["invalidRequest", () => cat.waitForPort(undefined)],
    ["invalidRequest", () => cat.waitForUrl("not a url")],
    ["invalidRequest", () => cat.wait({ timeoutMs: -1 })],
    ["invalidRequest", () => cat.wait({ maxTokens: 0 })],
    ["invalidRequest", () => terminals.run(" ")],
    ["invalidRequest", () => terminals.run("echo \0")],
    ["invalidRequest", () => terminals.run("true", { env: { "A=": "b" } })],
    ["notAShell", () => cat.run("true")],
  ];
  for (const [code, call] of cases) {
    const error = await call().catch((thrown) => thrown);
    expect(error, String(call)).toBeInstanceOf(TermcueError);
    expect(error, String(call)).toMatchObject({ code, message: expect.stringMatching(/^[^\x1b]+\.( [^\x1b]+\.)?$/) });
  }
  expect(await names(terminals)).toEqual(["cat"]);
  expect((await cat.send("fine")).output).toBe("fine");
});

test("keeper and engine go when idle, and ended terminals come back with the next call", async ({ place }) => {
  vi.stubEnv("TERMCUE_IDLE_MS", "300");
  const terminal = await (await place.connect()).open("a", "echo one; read; echo two; exit 3");
  // Not before a program runs: until then the keeper may go, and another start.
  vi.stubEnv("TERMCUE_IDLE_MS", undefined);
  const { keeperPid, enginePid } = await place.json(["status"]);
  expect(keeperPid).not.toBe(enginePid);
  await terminal.wait();
  expect(await terminal.read()).toBe("one\n");
  await expect(terminal.waitForExit({ timeoutMs: 700 })).rejects.toMatchObject({ code: "timeout" });
  await terminal.type("\n");
  await eventually(() => expect([keeperPid, enginePid].filter(isAlive)).toEqual([]));
  expect(existsSync(join(place.stateDir, "run/engine.sock"))).toBe(false);
  expect(await terminal.waitForExit()).toEqual({ exitCode: 3, screen: "one\n\ntwo" });
  expect(await terminal.read()).toBe("\ntwo\n");
  expect(await terminal.wait()).toMatchObject({ cue: "exit", output: "two" });
});
