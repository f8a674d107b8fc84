import { readFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";

/** The second kill hits an engine that has itself recovered from one. */
const MIN_KILLS = 2;

const expectDeath = (pid) => eventually(() => expect(isAlive(pid), `engine ${pid} is alive`).toBe(false));

/** Resolves with the engine's pid once it is dead. */
async function killEngine(place) {
  const { enginePid } = await place.json(["status"]);
  expect(isAlive(enginePid)).toBe(true);
  process.kill(enginePid, "SIGKILL");
  await expectDeath(enginePid);
  return enginePid;
}

/** Kills each engine as soon as it answers, until the work is done. Only those that died before then count. */
async function whileKillingEngines(place, work) {
  const killed = new Set();
  let done = false;
  const working = work(killed).finally(() => {
    done = true;
  });
  working.catch(() => {});
  while (!done) {
    const pid = await killEngine(place);
    if (!done) killed.add(pid);
  }
  const result = await working;
  expect(killed.size, "engines killed during the work").toBeGreaterThanOrEqual(MIN_KILLS);
  return result;
}

test.for(["at once", "after a checkpoint"])(
  "a new engine has the same state %s",
  async (when, { terminals, place }) => {
    const modes =
      "printf '\\e[?1049h\\e[?1h\\e[2;5r\\e[4;3H\\e[7mpicked\\e[0m\\e[?25l'; stty raw -echo; head -c3 | cat -v; read";
    const [full, sh, ended] = await Promise.all([
      terminals.open("full", modes),
      terminals.open("sh"),
      terminals.open("ended", "echo bye; exit 9"),
    ]);
    await Promise.all([full.wait(), sh.run("cd /; echo one"), ended.waitForExit()]);
    await sh.read();
    await full.resize(60, 10);
    await sh.type("echo two\n");
    if (when !== "at once") {
      const record = `${place.stateDir}/records/${sh.paneId}.json`;
      await expect.poll(() => readFileSync(record, "utf8"), { timeout: 30_000 }).toContain("two");
    }
    const state = () =>
      Promise.all([terminals.list(), full.view(), sh.view(), ended.view(), readFileSync(sh.logs.plain, "utf8")]);
    const before = await state();
    await killEngine(place);
    expect(await state()).toEqual(before);
    expect(await sh.read()).toBe("echo two\ntwo\n$ ");
    expect(await sh.wait()).toMatchObject({ cue: "done", cwd: "/", output: "two" });
    expect((await sh.run("echo three")).output).toBe("three");
    expect((await full.sendKeys("Up")).screen).toContain("picked^[OA");
    expect(await ended.wait()).toMatchObject({ exitCode: 9, output: "bye" });
  },
);

test("waits carry on, and the log has no gap and no repeat", async ({ terminals, place }) => {
  const counter = await terminals.open(
    "a",
    "for i in $(seq 0 39); do seq ${i}00001 $((i+1))00000; printf 'x\\r'; sleep .05; done; echo END",
  );
  const [reply, found, { exitCode }] = await whileKillingEngines(place, () => {
    const options = { timeoutMs: 110_000 };
    return Promise.all([counter.wait(options), counter.expect("END", options), counter.waitForExit(options)]);
  });
  expect([reply.cue, found.match, exitCode]).toEqual(["exit", "END", 0]);
  const lines = readFileSync(counter.logs.plain, "utf8").split("\n");
  expect([lines.length, lines.findIndex((line, index) => line !== String(index + 1))]).toEqual([4_000_002, 4_000_000]);
});

test("no input is delivered twice, no command run twice, and no reply lost", async ({ terminals, place }) => {
  const counter = await terminals.open("a", 'n=0; while read -p "> " word; do echo "$((++n)) $word"; done');
  const until = Date.now() + 4000;
  const turns = await whileKillingEngines(place, async (killed) => {
    let turn = 1;
    for (; turn < 10 || Date.now() < until || killed.size < MIN_KILLS; turn++) {
      expect((await counter.send(`w${turn}`)).output).toBe(`${turn} w${turn}`);
      expect((await terminals.run("echo x >>runs; wc -l <runs", { pipe: true })).output.trim()).toBe(String(turn));
      expect(await counter.read()).toBe(`${turn === 1 ? "> " : ""}w${turn}\n${turn} w${turn}\n> `);
    }
    return turn;
  });
  expect(turns).toBeGreaterThanOrEqual(10);
});

test("a query is answered once, also one that came while no engine ran", async ({ terminals, place }) => {
  const script =
    "stty raw -echo; printf '\\e[5n'; read -rd n; printf ready; read -rn1 pid; read -rd . pid; kill -9 $pid; printf '\\e[5n'; head -c5 | cat -v";
  const terminal = await terminals.open("a", script);
  await terminal.expect("ready");
  const { enginePid } = await place.json(["status"]);
  await terminal.send(` ${enginePid}.`, { enter: false });
  await expectDeath(enginePid);
  await killEngine(place);
  expect((await terminal.send("!", { enter: false, until: "!" })).output).toBe("^[[0n!");
});

test("a log that is being trimmed comes through whole", async ({ place }) => {
  vi.stubEnv("TERMCUE_LOG_BYTES", "400000");
  const counter = await (await place.connect()).open(
    "a",
    "for i in $(seq 0 29); do seq ${i}00001 $((i+1))00000; sleep .05; done",
  );
  await whileKillingEngines(place, () => counter.waitForExit({ timeoutMs: 110_000 }));
  const [head, tail] = readFileSync(counter.logs.plain, "utf8")
    .split(/\n\[termcue: .*\n/)
    .map((part) => part.trimEnd().split("\n").map(Number));
  expect(head.every((number, index) => number === index + 1)).toBe(true);
  expect(tail.every((number, index) => number === 3_000_001 - tail.length + index)).toBe(true);
});
