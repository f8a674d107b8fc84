import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { panesOf } from "../../src/protocol/workspace.js";
import { BIN, eventually, isAlive } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { codeOf, openWorkspace, sh, test } from "./fixture.js";

const listed = async (origin) => codeOf(await origin.terminal("list"));
const idOf = async (person) => (await person.now()).origins[0].id;

test("the first request asks, and says how when nothing could show the question", async ({ place }) => {
  const origin = await startOrigin(place);
  const { error } = await origin.terminal("create-tab", {}, ["/bin/cat"]);
  expect(error).toEqual({ code: "permissionUnavailable", message: expect.stringContaining("termcue web") });
  const person = await openWorkspace(place);
  expect([await listed(origin), await listed(origin)]).toEqual(["permissionRequired", "permissionRequired"]);
  expect((await person.now()).approvals).toHaveLength(1);
  expect(await person.reply(true)).toMatchObject({ kind: "permission", title: expect.stringContaining("node -e") });
  const { task } = await origin.terminal("create-tab", {}, ["/bin/cat"]);
  expect((await origin.terminal("list")).tasks).toHaveLength(1);

  const other = await startOrigin(place);
  expect(await listed(other)).toBe("permissionRequired");
  person.close();
  await eventually(async () => expect(await listed(other)).toBe("permissionUnavailable"));
  expect(codeOf(await origin.terminal("close", { task: task.taskID }))).toBe("permissionUnavailable");
});

test("a denial stands until the person retries, which rotates the credential", async ({ place, person }) => {
  const origin = await startOrigin(place);
  await listed(origin);
  await person.reply(false);
  expect(await listed(origin)).toBe("permissionDenied");
  expect((await person.now()).approvals).toEqual([]);
  expect(statSync(origin.credential).mode & 0o077).toBe(0);

  const old = readFileSync(origin.credential);
  await person.changeGrant(await idOf(person), "retry");
  expect(await listed(origin)).toBe("permissionRequired");
  await person.reply(true);
  expect(await listed(origin)).toBe("list");
  writeFileSync(origin.credential, old);
  expect(await listed(origin)).toBe("staleSession");
});

test.for([
  ["revoke", "permissionRevoked", "permissionRevoked"],
  ["forget", "cancelled", "staleSession"],
  ["retry", "cancelled", "permissionRequired"],
])(
  "%s ends the grant and what waits on it, and the task lives on",
  async ([action, waiting, later], { origin, person }) => {
    const id = { "request-id": randomUUID() };
    const { task } = await origin.terminal("create-tab", id, ["/bin/cat"]);
    const closing = origin.terminal("close", { task: task.taskID });
    await person.until(({ approvals }) => approvals[0]);
    await person.changeGrant(await idOf(person), action);
    expect(codeOf(await closing)).toBe(waiting);
    expect(codeOf(await origin.terminal("create-tab", id, ["/bin/cat"]))).toBe(later);
    const snapshot = await person.now();
    expect(snapshot.terminals).toMatchObject([{ name: "task-1", status: "running" }]);
    expect(snapshot.panes[task.paneID].task).toBeUndefined();
    expect((await origin.cli(["screen", "task-1"])).stderr).toContain("accessDenied");
    if (action !== "retry") return;
    await person.reply(true);
    expect(codeOf(await origin.terminal("read", { task: task.taskID }))).toBe("targetNotOwned");
  },
);

test("a grant ends with its agent, and with the origin's pane", async ({ place, person }) => {
  const as = async ({ credential }) =>
    codeOf(JSON.parse((await place.cli(["terminal", "list"], { env: { TERMCUE_ORIGIN: credential } })).stdout));
  const [ending, killed, closed] = await Promise.all([1, 2, 3].map(() => startOrigin(place, { allow: true })));
  expect(await as(ending)).toBe("list");
  await ending.end();
  process.kill(killed.pid, "SIGKILL");
  await person.arrange({ close: (await closed.terminal("list")).workspace.originPaneID });
  await person.until(({ origins, workspaces }) => origins.length + workspaces.length === 0);
  expect([await as(ending), await as(killed), await listed(closed)]).toEqual(Array(3).fill("staleSession"));
  expect(existsSync(ending.credential)).toBe(false);
});

test("grants, revisions, captures and replay survive the engine's death", async ({ origin, place }) => {
  const id = { "request-id": randomUUID() };
  const created = await origin.terminal("split", id, ["/bin/cat"]);
  const task = created.task.taskID;
  const typing = { "request-id": randomUUID(), task, revision: created.task.revision, text: "once" };
  const sent = await origin.terminal("send-text", typing);
  const before = await origin.until(task, ({ text }) => text === "once");
  const quick = (await origin.terminal("create-tab", { policy: "close-on-success" }, ["/bin/echo", "gone"])).task
    .taskID;
  await eventually(async () => expect((await origin.terminal("list")).workspace.paneCount).toBe(2));
  const { workspace } = await origin.terminal("list");

  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  expect(await origin.terminal("split", id, ["/bin/cat"])).toEqual(created);
  expect(await origin.terminal("send-text", typing)).toEqual(sent);
  expect((await origin.terminal("read", { task })).snapshot).toEqual(before);
  expect((await origin.terminal("read", { task: quick })).snapshot.text).toBe("gone\n");
  expect((await origin.terminal("list")).workspace).toEqual(workspace);
  expect((await origin.cli(["stop", "--force"])).stderr).toContain("accessDenied");
});

test("a close that the engine dies in is finished by the next, and is no success", async ({ origin, place }) => {
  const { enginePid } = await place.json(["status"]);
  const script = `trap "kill -9 ${enginePid}; exit 0" TERM HUP; echo up; while :; do sleep 0.05; done`;
  const task = (await origin.terminal("create-tab", {}, sh(script))).task.taskID;
  await origin.until(task, ({ text }) => text.includes("up"));
  expect((await origin.terminal("close", { task })).task).toMatchObject({ state: "cancelled", exitCode: null });
  expect(isAlive(enginePid)).toBe(false);
  expect((await origin.terminal("list")).workspace.paneCount).toBe(1);
});

test("a layout that the disk refused survives the engine's death", async ({ place }) => {
  await place.connect();
  const { enginePid } = await place.json(["status"]);
  mkdirSync(join(place.stateDir, "records/workspaces.layout.json.new"));
  const origin = await startOrigin(place, { allow: true });
  const { task } = await origin.terminal("split", {}, ["/bin/cat"]);
  const { workspace } = await origin.terminal("list");
  process.kill(enginePid, "SIGKILL");
  expect((await origin.terminal("list")).workspace).toEqual(workspace);
  expect(codeOf(await origin.terminal("resize", { task: task.taskID, ratio: 0.2 }))).toBe("task");
});

test("panes that closed while nobody looked do not come back after a crash", async ({ origin, place }) => {
  await origin.terminal("create-tab", { policy: "close-on-success" }, ["/bin/echo"]);
  await origin.end();
  const file = join(place.stateDir, "records/workspaces.layout.json");
  await eventually(() => expect(JSON.parse(readFileSync(file, "utf8")).panes).toEqual([]));
});

test("after stop the layout comes back with fresh shells, and nothing else does", async ({ origin, person, place }) => {
  const { task } = await origin.terminal("split", { ratio: 0.3 }, sh("echo old output; exec cat"));
  const { pane } = await person.openPane({ beside: task.paneID, side: "down" });
  await person.arrange({ tab: task.tabID, title: "mine" });
  const before = await person.now();
  await place.cli(["stop", "--force"]);
  expect(await listed(origin)).toBe("staleSession");
  // The agent may start termcue again, and is still no person to it.
  expect((await origin.cli(["run", "true"])).status).toBe(0);
  expect(await listed(origin)).toBe("staleSession");
  expect((await origin.exec(["env", "-u", "TERMCUE_ORIGIN", "node", BIN, "stop"])).stderr).toContain("accessDenied");

  const after = await (await openWorkspace(place)).now();
  expect(after.workspaces).toEqual(before.workspaces);
  expect(panesOf(after.workspaces[0].tabs[0].layout)).toContain(pane);
  expect(after).toMatchObject({
    origins: [],
    terminals: Array(3).fill({ personal: true, status: "running", cwd: place.dir }),
  });
  expect(Object.values(after.panes).filter((each) => each.task || each.origin)).toEqual([]);
  // What the person starts there is not the agent's.
  expect((await place.cli(["run", `node ${BIN} agent --allow -- true`])).status).toBe(0);
});

test("an origin keeps termcue from idling out, and nothing comes back after it has", async ({ place }) => {
  vi.stubEnv("TERMCUE_IDLE_MS", "300");
  const origin = await startOrigin(place, { allow: true });
  const { keeperPid } = await place.json(["status"]);
  await origin.terminal("create-tab", {}, ["/bin/echo"]);
  await origin.exec(["sleep", "0.7"]);
  expect(await listed(origin)).toBe("list");
  await origin.end();
  await eventually(() => expect(isAlive(keeperPid)).toBe(false));
  expect((await (await openWorkspace(place)).now()).terminals).toMatchObject([{ name: "task-1", status: "exited" }]);
});

test.for([
  ["a newer termcue's", '{"version":99}', true],
  ["a torn", '{"version":1,"worksp', false],
])("%s layout file harms no terminal", async ([, content, staysAsItIs], { place }) => {
  await place.cli(["run", "true"]);
  await place.cli(["stop"]);
  const file = join(place.stateDir, "records/workspaces.layout.json");
  writeFileSync(file, content);
  const person = await openWorkspace(place);
  await person.openPane({});
  expect((await person.now()).workspaces).toHaveLength(1);
  expect(readFileSync(file, "utf8") === content).toBe(staysAsItIs);
});
