import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { BIN, eventually, test } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { echoing, hubIn } from "./driver.js";

const outcome = async (origin) => (await origin.terminal("list")).error?.code ?? "allowed";
const comesTo = (origin, wanted) => eventually(async () => expect(await outcome(origin)).toBe(wanted));

test("the dialog gives the engine's words, and only a deliberate choice answers it", async ({ place }) => {
  const origin = await startOrigin(place);
  const hub = await hubIn(place, { cols: 110, rows: 30 });
  expect(await outcome(origin)).toBe("permissionRequired");
  await hub.shows(/Let node -e .* run terminal\s+tasks\?\n\n {2}It is process \d+[\s\S]*until its session ends/);
  await hub.shows("enter confirm");
  await hub.type("\x1b[200~\t\t\r\x1b[201~");
  await hub.press("Right", "Right", "y");
  await hub.shows("[ Not now ]");
  await hub.press(..."yes", "Down", "Enter");
  await hub.shows(/◆ A question waits +a answer/);
  expect(await outcome(origin)).toBe("permissionRequired");
  await hub.press("a");
  await hub.choose("Allow");
  await comesTo(origin, "allowed");
  await hub.lacks(/An agent asks|A question waits/);
});

test("keys that were under way when the dialog came answer nothing", async ({ place, terminals }) => {
  await terminals.open("app", "cat");
  const origin = await startOrigin(place);
  const hub = await hubIn(place);
  await hub.enter("type to take it");
  await outcome(origin);
  await hub.shows("A question waits for ctrl+]");
  await hub.type("\x1d\t\t\r");
  await hub.shows("[ Not now ]");
  expect(await outcome(origin)).toBe("permissionRequired");
  await hub.choose("Deny");
  await comesTo(origin, "permissionDenied");
});

test("neither a question nor a focus nor a split takes keys from a person who types", async ({ place }) => {
  const [asking, allowed] = [await startOrigin(place), await startOrigin(place, { allow: true })];
  const { task } = await allowed.terminal("create-tab", {}, ["/bin/sh", "-c", echoing()]);
  const hub = await hubIn(place, { cols: 120 });
  await hub.enter(/^ready/m);
  await hub.press("a");
  await outcome(asking);
  const other = await allowed.terminal("split", { "anchor-pane": task.paneID, focus: true }, ["/bin/cat"]);
  await hub.shows(/▶ task-1.*│─ task-2[\s\S]*A question waits for ctrl\+\]/);
  await hub.press("Tab", "Tab", "Enter", "b");
  await hub.shows(/^a\s+\^Mb +│/m);
  expect(await outcome(asking)).toBe("permissionRequired");
  expect((await allowed.terminal("read", { task: other.task.taskID })).snapshot).toMatchObject({
    text: "",
    task: { owner: "agent" },
  });
});

test("an idle hub follows an agent's focus, and the person types a password and returns control", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  const hub = await hubIn(place, { cols: 140 });
  const script = "read -sp 'Password: ' p; read -p 'Sure? ' _; exit ${#p}";
  const { taskID } = (await origin.terminal("split", { ratio: 0.7 }, ["/bin/bash", "-c", script])).task;
  await hub.shows(/task-1 .* task of node .* running \(agent\) +work +1\.2 /);
  await origin.terminal("request-user-input", { task: taskID });
  await hub.shows(/^ This agent runs outside termcue.*│[\s\S]*Password:[\s\S]*r return control/m);
  const cols = async () => (await place.json(["ls"])).find(({ name }) => name === "task-1").cols;
  expect(await cols()).toBe(120);
  await hub.press("Enter");
  await hub.shows("ctrl+] hand back");
  await eventually(async () => expect(await cols()).toBe(97));
  await hub.type("abc\r");
  await hub.shows("Sure?");
  await hub.press("Ctrl+]");
  const { task } = await origin.until(taskID, ({ task }) => task.owner === "agent");
  await hub.press("q");
  await hub.shows("running (agent)");
  const { revision } = (await origin.terminal("read", { task: task.taskID })).snapshot.task;
  await origin.terminal("send-key", { task: taskID, revision, key: "enter" });
  await hub.shows(/✗ exit 3 +task-1 .* failed /);
});

test("closing a live task is asked, and a question that no longer stands goes", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  const hub = await hubIn(place);
  const start = async () => (await origin.terminal("create-tab", {}, ["/bin/sleep", "600"])).task.taskID;
  const task = await start();
  const refused = origin.terminal("close", { task });
  await hub.shows(/close task-1\?\n\n {2}It still runs: .*sleep 600/);
  await hub.choose("Keep it running");
  expect((await refused).error.code).toBe("closeConfirmationDenied");
  const closed = origin.terminal("close", { task });
  await hub.choose("Close it");
  expect((await closed).task.state).toBe("cancelled");

  const moot = origin.terminal("close", { task: await start() });
  await hub.shows("close task-");
  await place.cli(["kill", "--all"]);
  await moot;
  await hub.lacks(/An agent asks|A question waits/);
});

test("the origins' view revokes, retries and forgets, and never another than the one selected", async ({ place }) => {
  const [first, second] = [await startOrigin(place, { allow: true }), await startOrigin(place, { allow: true })];
  await first.terminal("create-tab", {}, ["/bin/cat"]);
  const hub = await hubIn(place);
  await hub.press("o");
  await hub.shows(/▌ ● allowed +node -e.*\n▌ +1 live task · by --allow · process \d+.*\n {2}● allowed/);
  await hub.press("r");
  await hub.shows(/▌ ✗ revoked/);
  expect(await outcome(first)).toBe("permissionRevoked");
  await hub.press("t");
  await hub.shows(/▌ ○ not asked/);
  expect(await outcome(first)).toBe("permissionRequired");
  await hub.choose("Allow");
  await comesTo(first, "allowed");
  await hub.press("f");
  await hub.choose("Forget it");
  await comesTo(first, "staleSession");
  await hub.shows("1 registered");
  await hub.press("r", "j");
  await hub.shows(/▌ ● allowed/);
  expect(await outcome(second)).toBe("allowed");
});

test("a task whose grant has ended is the person's, and nobody waits for it", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  const { task } = await origin.terminal("create-tab", {}, ["/bin/cat"]);
  await origin.terminal("request-user-input", { task: task.taskID });
  const hub = await hubIn(place, { cols: 120 });
  await hub.shows("◆ asks you");
  await origin.end();
  await hub.shows(/● you control +task-1 +\/bin\/cat +you /);
  await hub.enter(/● you control[\s\S]*Yours: the agent's grant has ended +ctrl\+\] back/);
});

test("inside a task or an origin's terminal it is refused before it takes the screen", async ({ place }) => {
  const origin = await startOrigin(place, { allow: true });
  const { task } = await origin.terminal("create-tab", {}, [process.execPath, BIN, "hub"]);
  const ended = await origin.until(task.taskID, ({ task }) => task.owner === "finished");
  expect(ended).toMatchObject({ text: expect.stringContaining("[accessDenied]"), task: { exitCode: 125 } });

  const reply = JSON.parse(
    (await origin.cli(["run", "--json", "--name", "inner", "--", process.execPath, BIN, "hub"])).stdout,
  );
  expect(reply).toMatchObject({ exitCode: 125, output: expect.stringMatching(/supervised agent.*\[accessDenied\]/s) });
  const { logs } = (await place.json(["ls"])).find(({ name }) => name === reply.name);
  expect(readFileSync(logs.raw, "latin1")).not.toContain("\x1b[?1049h");
});
