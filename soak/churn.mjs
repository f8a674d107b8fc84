import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { count, MB, median } from "../bench/harness/figures.mjs";
import { residentBytes } from "../bench/harness/usage.mjs";
import { inParallel } from "./counting.mjs";
import { exists, holdings } from "./processes.mjs";

/** The garbage collector alone moves the figure by a few per cent. */
const FLAT = 1.1;
/** Threads and descriptors of ended programs go a moment after the reply. */
const SETTLE_MS = 3000;

/** Many terminals at once, then many in a row. Afterwards the keeper and the engine must hold what they began with. */
export async function churn(place, scaled) {
  const terminals = await place.connect();
  const [live, cycles] = [scaled(500), scaled(10_000)];
  const status = await place.status();

  /** Resolves with the terminal and its processes: `cat`, and in every tenth a child beside it. */
  async function openAndAsk(index) {
    const command = index % 10 ? ["cat"] : "sleep 600 & echo $!; exec cat";
    const terminal = await terminals.open(`t${index}`, command);
    const { output: child } = await terminal.wait();
    const { cue, output } = await terminal.send(`line ${index}`);
    assert.deepEqual([cue, output], ["input", `line ${index}`]);
    return { terminal, pids: [(await terminal.info()).pid, ...(child ? [Number(child)] : [])] };
  }

  /** The terminal is killed while the call that started it still waits. */
  async function killMidRun(index) {
    const running = terminals.run("echo up; sleep 600", { name: `t${index}` });
    const terminal = await terminals.get(`t${index}`);
    await terminal.expect("up");
    await terminal.kill();
    const { cue, output } = await running;
    assert.deepEqual([cue, output.split("\n")[0]], ["exit", "up"]);
  }

  // What Node opens on first use is no leak.
  await (await openAndAsk(0)).terminal.kill();
  await delay(SETTLE_MS);
  const before = holdings(status);

  const pids = [];
  await inParallel(live, 4, async (index) => pids.push(...(await openAndAsk(index)).pids));
  assert.equal((await terminals.list()).filter((info) => info.status === "running").length, live);
  assert.ok(pids.every(exists));
  const crowded = residentBytes(status);
  await terminals.killAll();
  await delay(SETTLE_MS);
  assert.deepEqual(pids.filter(exists), [], "Processes outlived killAll");

  const memory = [];
  await inParallel(cycles, 4, async (index) => {
    if (index % 10 === 5) await killMidRun(index);
    else await (await openAndAsk(index)).terminal.kill();
    memory.push(residentBytes(status));
  });
  await delay(SETTLE_MS);
  assert.deepEqual(await terminals.list(), []);

  // The keeper adopts orphans, so a process that was left would count among its children.
  const after = holdings(status);
  const third = Math.ceil(memory.length / 3);
  const [middle, late] = [median(memory.slice(third, -third)), median(memory.slice(-third))];
  const mb = (bytes) => `${count(bytes / MB)} MB`;
  return [
    {
      what: `${live} live terminals, then ${count(cycles)} open-and-kill cycles`,
      measured: Object.keys(before)
        .map((kind) => `${kind} ${before[kind]} before, ${after[kind]} after`)
        .join("; "),
      target: "no process or descriptor leak",
      met: Object.keys(before).every((kind) => after[kind] <= before[kind]),
    },
    {
      measured: `${mb(crowded)} with all live; ${mb(middle)} in the middle third of the cycles, ${mb(late)} in the last`,
      target: "memory flat within 10%",
      met: late <= middle * FLAT,
    },
  ];
}
