import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { codeOf, sh, test } from "./fixture.js";

const UUID = expect.stringMatching(/^[\da-f-]{36}$/);
const ended = ({ task }) => task.owner === "finished";
const asks = ({ task }) => task.cue === "input";

test("create, read, send, wait and verify", async ({ origin }) => {
  const created = await origin.terminal("create-tab", {}, sh('printf "Name? "; read name; echo "Hi $name"'));
  const ids = { taskID: UUID, paneID: UUID, tabID: UUID, workspaceID: UUID };
  expect(created).toMatchObject({ version: 1, response: "task", task: { ...ids, policy: "keep", exitCode: null } });
  const task = created.task.taskID;
  const first = await origin.until(task, ({ text }) => text.includes("Name?"));
  expect(first).toMatchObject({ text: "Name? ", isTruncated: false, task: { state: "running", owner: "agent" } });

  const { revision } = first.task;
  const sent = await origin.terminal("send-text", { task: task.toUpperCase(), revision, text: "--Ada" });
  expect(sent).toEqual({ version: 1, response: "acknowledged", taskID: task, revision });
  const typed = await origin.until(task, ({ text }) => text === "Name? --Ada");
  expect(codeOf(await origin.terminal("send-key", { task, revision, key: "enter" }))).toBe("staleTerminalRevision");
  await origin.terminal("send-key", { task, revision: typed.task.revision, key: "enter" });

  const last = await origin.until(task, ended);
  expect(last).toMatchObject({
    text: "Name? --Ada\nHi --Ada\n",
    task: { state: "succeeded", exitCode: 0, cue: "exit" },
  });
  expect((await origin.terminal("wait", { task, revision: last.task.revision })).task).toEqual(last.task);
  expect(codeOf(await origin.terminal("send-text", { task, revision: 0, text: "x" }))).toBe("processFinished");
  expect(await origin.terminal("list")).toEqual({
    version: 1,
    response: "list",
    tasks: [last.task],
    workspace: {
      workspaceID: last.task.workspaceID,
      name: "work",
      originPaneID: UUID,
      activeTabID: UUID,
      tabCount: 2,
      paneCount: 2,
    },
  });
});

test("arguments are literal, and a link may be on the path", async ({ origin, place }) => {
  symlinkSync("/bin", join(place.dir, "link"));
  const argv = [join(place.dir, "link/echo"), "$HOME", "a  b;", "--json", "--", "*"];
  const { task } = await origin.terminal("create-tab", {}, argv);
  expect((await origin.until(task.taskID, ended)).text).toBe("$HOME a  b; --json -- *\n");
});

test("the revision follows the text: neither input nor an identical redraw raises it", async ({ origin }) => {
  const program = sh('stty -echo; printf ready; while read line; do printf "\\rready"; done');
  const task = (await origin.terminal("create-tab", {}, program)).task.taskID;
  const { revision } = (await origin.until(task, ({ text }) => text === "ready")).task;
  await origin.terminal("send-key", { task, revision, key: "enter" });
  expect(codeOf(await origin.terminal("wait", { task, revision, "timeout-ms": 100 }))).toBe("timeout");
  const largest = "18446744073709551615";
  expect((await origin.terminal("wait", { task, revision: largest })).task.revision).toBe(revision);
  await origin.terminal("interrupt", { task, revision });
  expect((await origin.until(task, ended)).task).toMatchObject({ state: "failed", exitCode: 130 });
});

test("each key sends its bytes", async ({ origin, place }) => {
  const keys = {
    enter: "\r",
    tab: "\t",
    escape: "\x1b",
    "arrow-up": "\x1b[A",
    "arrow-down": "\x1b[B",
    "arrow-left": "\x1b[D",
    "arrow-right": "\x1b[C",
    backspace: "\x7f",
    delete: "\x1b[3~",
    "ctrl-c": "\x03",
    "ctrl-d": "\x04",
  };
  const task = (await origin.terminal("create-tab", {}, sh("stty raw -echo; printf ready; cat > got"))).task.taskID;
  const { revision } = (await origin.until(task, ({ text }) => text === "ready")).task;
  for (const key of Object.keys(keys)) await origin.terminal("send-key", { task, revision, key });
  await origin.terminal("send-text", { task, revision, text: "é".repeat(2048) });
  const expected = Object.values(keys).join("") + "é".repeat(2048);
  await eventually(() => expect(readFileSync(join(place.dir, "got"), "utf8")).toBe(expected));
  for (const text of ["", `${"é".repeat(2048)}x`])
    expect(codeOf(await origin.terminal("send-text", { task, revision, text }))).toBe("invalidRequest");
});

test("a snapshot is rendered, and keeps the newest 64 KiB", async ({ origin }) => {
  const textOf = async (script) =>
    origin.until((await origin.terminal("create-tab", {}, sh(script))).task.taskID, ended);
  const long = await textOf("seq -f 'ééé%g' 30000");
  expect(long).toMatchObject({ isTruncated: true, text: expect.stringMatching(/^[é\d\n]+é30000\n$/) });
  expect(Buffer.byteLength(long.text)).toBeGreaterThan(65530);
  expect(Buffer.byteLength(long.text)).toBeLessThanOrEqual(65536);
  expect((await textOf("printf 'old\\n\\033[2J\\033[2;3H\\033[31mnew\\033[1;1Htop'")).text).toBe("top\n  new");
});

test("close-on-success closes after a zero exit alone, and the capture stays", async ({ origin }) => {
  const run = async (script) => {
    const { task } = await origin.terminal("split", { policy: "close-on-success" }, sh(script));
    return origin.until(task.taskID, ended);
  };
  const paneCount = async () => (await origin.terminal("list")).workspace.paneCount;
  const good = await run("echo fine");
  await eventually(async () => expect(await paneCount()).toBe(1));
  expect((await origin.terminal("read", { task: good.task.taskID })).snapshot).toEqual(good);
  expect(good).toMatchObject({ text: "fine\n", task: { state: "succeeded", exitCode: 0 } });
  expect(codeOf(await origin.terminal("focus", { task: good.task.taskID }))).toBe("targetNotFound");

  const bad = await run("printf '\\033]9;4;0\\a\\033]133;D;0\\a'; exit 3");
  expect(bad.task).toMatchObject({ state: "failed", exitCode: 3 });
  expect(await paneCount()).toBe(2);
  expect((await origin.terminal("close", { task: bad.task.taskID })).task).toEqual(bad.task);
  expect(await paneCount()).toBe(1);
});

test("splits, ratios and focus are what a person sees", async ({ origin, person }) => {
  const { originPaneID } = (await origin.terminal("list")).workspace;
  const left = (await origin.terminal("split", { direction: "left", ratio: 0.3 }, ["/bin/cat"])).task;
  const down = { "anchor-pane": left.paneID, direction: "down", ratio: 0.2 };
  const below = (await origin.terminal("split", down, ["/bin/cat"])).task;
  const alone = (await origin.terminal("create-tab", { focus: true }, ["/bin/cat"])).task;
  await origin.terminal("resize", { task: below.taskID, ratio: 0.7 });
  const first = { axis: "column", ratio: 0.3, first: left.paneID, second: below.paneID };
  expect((await person.now()).workspaces).toMatchObject([
    {
      activeTab: alone.tabID,
      tabs: [
        { id: left.tabID, layout: { axis: "row", ratio: 0.3, first, second: originPaneID } },
        { layout: alone.paneID },
      ],
    },
  ]);
  expect(codeOf(await origin.terminal("resize", { task: alone.taskID, ratio: 0.5 }))).toBe("invalidRequest");
  await origin.terminal("focus", { task: below.taskID });
  expect(await person.now()).toMatchObject({
    focus: { pane: below.paneID, byAgent: true },
    workspaces: [{ activeTab: left.tabID }],
  });
});

test("the person types a password, and only they return control", async ({ origin, person }) => {
  const program = sh('stty -echo; printf "Password: "; read word; stty echo; printf "${#word} letters. OK? "; read ok');
  const created = (await origin.terminal("split", {}, program)).task;
  const task = created.taskID;
  const before = await origin.until(task, (snapshot) => snapshot.task.cue === "secret");
  const asked = (await origin.terminal("request-user-input", { task })).task;
  expect(asked).toMatchObject({ state: "waiting-for-user", owner: "user", cue: "user" });
  await origin.terminal("focus", { task });
  await origin.terminal("resize", { task, ratio: 0.4 });
  // Control is checked before the revision.
  for (const [op, flags] of [["send-text", { text: "x" }], ["send-key", { key: "tab" }], ["interrupt"]])
    expect(codeOf(await origin.terminal(op, { task, revision: before.task.revision, ...flags }))).toBe(
      "userControlsPane",
    );

  const terminal = await person.terminalOf(created);
  await person.type(terminal, "hunter2\r");
  const typed = await origin.until(task, ({ text }) => text.includes("OK?"));
  expect(typed).toMatchObject({ text: "Password: 7 letters. OK? ", task: { state: "waiting-for-user" } });
  const back = origin.terminal("wait", { task, revision: typed.task.revision });
  await person.handBack(terminal);
  expect((await back).task).toMatchObject({ state: "running", owner: "agent", cue: "input" });

  // A keystroke takes control, and even a visit that changed nothing makes an earlier revision stale.
  const { revision } = (await back).task;
  await person.takeControl(terminal);
  await person.handBack(terminal);
  expect(codeOf(await origin.terminal("send-key", { task, revision, key: "enter" }))).toBe("staleTerminalRevision");
  await person.type(terminal, "y");
  expect((await origin.terminal("list")).tasks).toMatchObject([{ state: "running", owner: "user" }]);
});

test("20 concurrent retries make one pane, and an id replays its first result, errors too", async ({ origin }) => {
  const id = { "request-id": randomUUID() };
  const all = await Promise.all(Array.from({ length: 20 }, () => origin.terminal("split", id, ["/bin/cat"])));
  expect(new Set(all.map((each) => JSON.stringify(each))).size).toBe(1);
  expect(await origin.terminal("list")).toMatchObject({ tasks: [{ state: "running" }], workspace: { paneCount: 2 } });
  expect(codeOf(await origin.terminal("split", id, ["/bin/cat", "-u"]))).toBe("requestIDConflict");

  const task = all[0].task.taskID;
  const { revision } = (await origin.until(task, asks)).task;
  const early = { "request-id": randomUUID(), task, revision: revision + 1, text: "never" };
  const refused = await origin.terminal("send-text", early);
  const typing = { "request-id": randomUUID(), task, revision, text: "once" };
  const sent = await origin.terminal("send-text", typing);
  const after = await origin.until(task, ({ text }) => text === "once");
  expect(after.task.revision).toBe(revision + 1);
  expect(await origin.terminal("send-text", typing)).toEqual(sent);
  expect(await origin.terminal("send-text", early)).toEqual(refused);
  expect(codeOf(refused)).toBe("staleTerminalRevision");
  expect((await origin.terminal("read", { task })).snapshot.text).toBe("once");
});

test("closing a live task asks whoever is looking", async ({ origin, person }) => {
  const created = (await origin.terminal("create-tab", {}, sh("echo $$; exec cat"))).task;
  const task = created.taskID;
  const pid = Number((await origin.until(task, asks)).text);
  const refused = origin.terminal("close", { task });
  expect(await person.reply(false)).toMatchObject({ kind: "close", pane: created.paneID });
  expect(codeOf(await refused)).toBe("closeConfirmationDenied");
  expect(isAlive(pid)).toBe(true);

  const closed = origin.terminal("close", { task });
  await person.reply(true);
  expect((await closed).task).toMatchObject({ state: "cancelled", owner: "finished", exitCode: null });
  expect(isAlive(pid)).toBe(false);
  expect((await origin.terminal("read", { task })).snapshot.text).toBe(`${pid}\n`);
});

test("with nobody looking, only an unattended agent closes a live task, and not one that the person holds", async ({
  origin,
}) => {
  const start = async () => (await origin.terminal("create-tab", {}, ["/bin/cat"])).task.taskID;
  expect((await origin.terminal("close", { task: await start() })).task.state).toBe("cancelled");
  const task = await start();
  await origin.terminal("request-user-input", { task });
  expect(codeOf(await origin.terminal("close", { task }))).toBe("permissionUnavailable");
});

test("a bad launch starts nothing, and says why", async ({ origin, place }) => {
  writeFileSync(join(place.dir, "plain"), "");
  const launches = [
    [{}, ["/no/such/program"]],
    [{}, [join(place.dir, "plain")]],
    [{}, ["/bin/../bin/echo"]],
    [{ cwd: "/no/such/folder" }, ["/bin/echo"]],
    [{}, ["/bin/echo", ...Array(257).fill("x")]],
    [{}, ["/bin/echo", "x".repeat(4097)]],
    [{}, ["/bin/echo", ...Array(8).fill("x".repeat(4096)), "x"]],
  ];
  for (const [flags, argv] of launches)
    expect(codeOf(await origin.terminal("create-tab", flags, argv)), argv[0]).toBe("invalidLaunchRequest");
  expect(codeOf(await origin.terminal("split", { "anchor-pane": randomUUID() }, ["/bin/echo"]))).toBe("targetNotFound");
  expect(codeOf(await origin.terminal("read", { task: randomUUID() }))).toBe("targetNotFound");

  const logs = join(place.stateDir, "logs");
  renameSync(logs, `${logs}.away`);
  writeFileSync(logs, "");
  expect(codeOf(await origin.terminal("split", {}, ["/bin/echo"]))).toBe("surfaceCreationFailed");
  rmSync(logs);
  renameSync(`${logs}.away`, logs);
  expect(await origin.terminal("list")).toMatchObject({ tasks: [], workspace: { paneCount: 1 } });
  for (const words of [Array(256).fill("x"), Array(8).fill("x".repeat(4096))])
    expect(codeOf(await origin.terminal("create-tab", {}, ["/bin/echo", ...words]))).toBe("task");
});

test("a fault of termcue's own is internalFailure", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  rmSync(origin.credential);
  mkdirSync(origin.credential);
  expect(codeOf(await origin.terminal("list"))).toBe("internalFailure");
  rmSync(origin.credential, { recursive: true });
});

test("bad grammar exits with 2 and the usage, and no origin is invalidSession", async ({ place }) => {
  const id = randomUUID();
  const launch = `create-tab --request-id ${id} --cwd / --policy keep`;
  const lines = [
    "",
    "ls",
    "list extra",
    "list --json",
    "read",
    "read --task 7",
    `read --task ${id} --task ${id}`,
    `read --task ${id} --`,
    ...[99, 30001, "1e3"].map((ms) => `wait --task ${id} --revision 1 --timeout-ms ${ms}`),
    ...["-1", "1.0", "18446744073709551616"].map((n) => `interrupt --request-id ${id} --task ${id} --revision ${n}`),
    ...["0.09", "0.91", "NaN"].map((ratio) => `resize --request-id ${id} --task ${id} --ratio ${ratio}`),
    `send-key --request-id ${id} --task ${id} --revision 1 --key f1`,
    `close --task ${id}`,
    launch,
    `${launch} /bin/ls`,
    `${launch} -- ls`,
    `${launch} --focus=no -- /bin/ls`,
    `${launch.replace("/", ".")} -- /bin/ls`,
  ];
  for (const line of lines) {
    const result = await place.cli(["terminal", ...line.split(" ").filter(Boolean)]);
    expect(result, line).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("Usage:\ntermcue terminal"),
    });
  }
  const outside = await place.cli(["terminal", "list"]);
  expect([outside.status, codeOf(JSON.parse(outside.stdout))]).toEqual([1, "invalidSession"]);
});
