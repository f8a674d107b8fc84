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

test("64 live tasks, 32 pending changes and 32 finished tasks", { timeout: 180_000 }, async ({ origin, person }) => {
  const start = () => origin.terminal("create-tab", {}, ["/bin/cat"]);
  const tasks = (await inBatches(64, start)).map(({ task }) => task);
  expect(codeOf(await start())).toBe("resourceLimit");

  const closes = tasks.slice(0, 32).map(({ taskID }) => origin.terminal("close", { task: taskID }));
  const questions = await person.until((desk) => desk.questions.length === 32 && desk.questions);
  const focus = { "request-id": randomUUID(), task: tasks[40].taskID };
  expect(codeOf(await origin.terminal("focus", focus))).toBe("resourceLimit");
  for (const { id } of questions) await person.answer(id, true);
  await Promise.all(closes);
  // A request that was turned away has no result to replay.
  expect(codeOf(await origin.terminal("focus", focus))).toBe("task");

  await person.terminate(await person.terminalOf(tasks[63]));
  await eventually(async () => {
    const states = (await origin.terminal("list")).tasks.map(({ state }) => state);
    expect(states.sort()).toEqual([...Array(31).fill("cancelled"), "failed", ...Array(31).fill("running")]);
  });
});
