import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { eventually } from "../support/fixture.js";
import { codeOf, test } from "./fixture.js";

async function inBatches(count, action) {
  const results = [];
  while (results.length < count)
    results.push(...(await Promise.all(Array.from({ length: Math.min(8, count - results.length) }, action))));
  return results;
}

test("64 live tasks, 32 pending changes and the 32 that closed last", { timeout: 180_000 }, async ({
  origin,
  person,
}) => {
  const start = () => origin.terminal("create-tab", {}, ["/bin/cat"]);
  await inBatches(64, start);
  const { tasks } = await origin.terminal("list");
  expect(codeOf(await start())).toBe("resourceLimit");

  const closes = tasks.slice(1, 33).map(({ taskID }) => origin.terminal("close", { task: taskID }));
  const approvals = await person.until((snapshot) => snapshot.approvals.length === 32 && snapshot.approvals);
  const focus = { "request-id": randomUUID(), task: tasks[40].taskID };
  expect(codeOf(await origin.terminal("focus", focus))).toBe("resourceLimit");
  for (const { id } of approvals) await person.answer(id, true);
  await Promise.all(closes);
  // A request that was turned away has no result to replay.
  expect(codeOf(await origin.terminal("focus", focus))).toBe("task");

  await person.terminate(await person.terminalOf(tasks[63]));
  await origin.until(tasks[63].taskID, ({ task }) => task.state === "failed");
  // The one that was made first closes last, and is not the one to be forgotten.
  await person.arrange({ close: tasks[0].paneID });
  expect((await origin.terminal("read", { task: tasks[0].taskID })).snapshot.task.state).toBe("cancelled");
  const states = (await origin.terminal("list")).tasks.map(({ state }) => state);
  expect(states.sort()).toEqual([...Array(32).fill("cancelled"), "failed", ...Array(30).fill("running")]);
});

test("finished tasks that are still open cost no final capture, and can all be closed", async ({ origin }) => {
  const [first] = await inBatches(33, () => origin.terminal("create-tab", {}, ["/bin/echo"]));
  const { task } = await origin.terminal("create-tab", { policy: "close-on-success" }, ["/bin/echo", "kept"]);
  await eventually(async () => expect((await origin.terminal("list")).workspace.paneCount).toBe(34));
  expect((await origin.terminal("read", { task: task.taskID })).snapshot.text).toBe("kept\n");
  expect(codeOf(await origin.terminal("close", { task: first.task.taskID }))).toBe("task");
});
