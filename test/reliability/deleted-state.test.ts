import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";

const remove = (path) => rmSync(path, { recursive: true, force: true, maxRetries: 5 });

/** The engine has then closed the log, so nothing holds its text any more. */
const saved = (place, { paneId }) =>
  eventually(() =>
    expect(readFileSync(join(place.stateDir, `records/${paneId}.json`), "utf8")).toContain('"rawBytes":8'),
  );

test.for(["", "run", "records", "logs"])(
  "programs stay reachable when state/%s is deleted",
  async (part, { terminals, place }) => {
    const sh = await terminals.open("sh");
    await sh.run("x=kept; echo before");
    const before = await place.json(["status"]);
    remove(join(place.stateDir, part));

    const calls = await Promise.all(Array.from({ length: 4 }, () => place.json(["status"])));
    expect(calls).toEqual(Array(4).fill(before));
    expect(await place.json(["run", "--in", "sh", "echo $x"])).toMatchObject({ cue: "done", output: "kept" });
    expect(await place.json(["run", "echo new"])).toMatchObject({ exitCode: 0, output: "new" });
    expect((await place.json(["read", "sh", "--grep", "^kept"])).lines).toHaveLength(1);
    expect(await sh.export()).toMatchObject({ missingBytes: 0, timingComplete: true });

    const { pid } = await sh.info();
    await place.cli(["stop", "--force"]);
    await eventually(() => expect([pid, before.keeperPid].filter(isAlive)).toEqual([]));
    expect(await place.json(["ls"])).toMatchObject([{ name: "sh", status: "exited" }]);
  },
);

test.for(["a new caller", "a connected caller", "a new engine"])(
  "for %s, the log says what was lost",
  async (who, { terminals, place }) => {
    const terminal = await terminals.open("a", "echo before; cat");
    await terminal.wait();
    await saved(place, terminal);
    const { enginePid } = await place.json(["status"]);
    remove(place.stateDir);
    if (who === "a new engine") process.kill(enginePid, "SIGKILL");
    const reply = await (who === "a new caller" ? place.json(["send", "a", "after"]) : terminal.send("after"));
    expect(reply).toMatchObject({ output: "after", logIncomplete: expect.stringMatching(/deleted.* 7 bytes/) });
    const expected = "[termcue: this log was deleted, with its first 7 bytes]\nafter\nafter\n";
    expect(readFileSync(reply.log, "utf8")).toBe(expected);

    process.kill((await place.json(["status"])).enginePid, "SIGKILL");
    await terminal.send("again");
    expect(readFileSync(reply.log, "utf8")).toBe(`${expected}again\nagain\n`);
  },
);

test("output that comes with nobody calling goes to a new log", async ({ terminals, place }) => {
  const terminal = await terminals.open("a", "trap 'echo later' USR1; echo before; while :; do read; done");
  await terminal.wait();
  await saved(place, terminal);
  const { pid } = await terminal.info();
  remove(dirname(terminal.logs.plain));
  process.kill(pid, "SIGUSR1");
  await eventually(() =>
    expect(readFileSync(terminal.logs.plain, "utf8")).toMatch(/^\[termcue: .* deleted.*\nlater\n$/),
  );
});

test("a supervised agent keeps its tasks", async ({ place }) => {
  const agent = await startOrigin(place, { allow: true });
  const { task } = await agent.terminal("create-tab", {}, ["/bin/cat"]);
  remove(place.stateDir);
  expect((await agent.terminal("list")).tasks).toMatchObject([{ taskID: task.taskID, state: "running" }]);
  expect(existsSync(agent.credential)).toBe(true);
});
