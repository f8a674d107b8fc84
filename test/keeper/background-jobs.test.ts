import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";

const WAYS = {
  "&": (job) => `${job} &`,
  nohup: (job) => `nohup ${job} >/dev/null 2>&1 &`,
  setsid: (job) => `setsid ${job} >/dev/null 2>&1 </dev/null &`,
  "a subshell with no stream": (job) => `(${job} >/dev/null 2>&1 </dev/null &)`,
};

describe.for(["kernel", "portable"])("on the %s tier", (tier) => {
  const connect = (place) => {
    if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
    place.expectNoFaults();
    return place.connect();
  };

  test.for(Object.keys(WAYS))(
    "a job started with %s outlives its command, and is named",
    async (way, { place, needs }) => {
      if (way === "setsid") needs("setsid");
      const terminals = await connect(place);
      const runs = tier === "kernel" ? 100 : 10;
      const job = "sh -c 'flock -s gate true; echo x >>done'";
      needs("flock");
      const gate = await terminals.open("gate", "flock gate sh -c 'echo shut; cat'");
      await gate.expect("shut");
      for (let run = 0; run < runs; run++)
        expect(await terminals.run(WAYS[way](job))).toMatchObject({ exitCode: 0, leftovers: expect.any(Array) });
      await gate.kill();
      await eventually(() => expect(readFileSync(join(place.dir, "done"), "utf8")).toBe("x\n".repeat(runs)));
      await eventually(async () => expect(await terminals.list()).toEqual([]));
    },
  );

  test("a script's job is logged after the script has ended, and kill ends it", async ({ place }) => {
    const terminals = await connect(place);
    const script = "mkfifo go; sh -c 'cat go; echo $$ >pid; exec sleep 600' &";
    const { name, leftovers } = await terminals.run(["sh", "-c", script]);
    expect(leftovers).not.toEqual([]);
    const terminal = await terminals.get(name);
    await terminals.run("echo later >go; until test -s pid; do sleep .02; done");
    await eventually(() => expect(readFileSync(terminal.logs.plain, "utf8")).toBe("later\n"));
    await terminal.kill();
    expect(isAlive(Number(readFileSync(join(place.dir, "pid"), "utf8")))).toBe(false);
  });

  test("the program has its own pid, process group and exact status", async ({ place }) => {
    const terminals = await connect(place);
    const terminal = await terminals.open("a", "echo $$ $(ps -o pgid=,tpgid= -p $$); cat");
    const { pid } = await terminal.info();
    await terminal.expect(`${pid} ${pid} ${pid}`);
    for (const [command, exitCode, signal] of [
      ["exit 130", 130, undefined],
      ["exit 141", 141, undefined],
      ["kill -INT $$", 130, "SIGINT"],
      ["kill -PIPE $$", 141, "SIGPIPE"],
      ["kill -TERM -- -$$", 143, "SIGTERM"],
      ["kill -TSTP 0; exit 5", 5, undefined],
    ]) {
      const reply = await terminals.run(command);
      expect([reply.output, reply.exitCode, reply.signal], command).toEqual(["", exitCode, signal]);
    }
  });
});

test("when the keeper dies, a shell is hung up on and never runs the rest of its line", async ({ place }) => {
  const sh = await (await place.connect()).open("sh");
  await sh.run("sh -c 'echo u\"\"p; exec sleep 600'; touch ran", { until: "up" });
  const [{ pid }, { keeperPid }] = await Promise.all([sh.info(), place.json(["status"])]);
  process.kill(keeperPid, "SIGKILL");
  await eventually(() => expect(isAlive(pid)).toBe(false));
  expect(existsSync(join(place.dir, "ran"))).toBe(false);
});
