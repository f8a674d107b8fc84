import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { count, median, timed } from "../bench/harness/figures.mjs";
import { openPython } from "../bench/harness/python.mjs";
import { assertSameText, throughTerminal } from "../bench/harness/same-text.mjs";
import { counted } from "./counting.mjs";
import { isRunning } from "./processes.mjs";

/** Counts until the file `stop` exists, slowly enough to stay within the log's limit, and then records its last number. */
const COUNTER = `
import os, time
last = 0
while not os.path.exists("stop"):
    for last in range(last + 1, last + 201): print(last)
    time.sleep(0.01)
open("last", "w").write(str(last))`;

/** Every tenth engine lives long enough to save its checkpoints. The others die at varied moments before that. */
const lifeMs = (round) => (round % 10 === 9 ? 1900 + round * 3 : (round * 37) % 200);

/** The engine is killed again and again, each time during a REPL's turn, a read and a long wait. */
export async function engineKills(place, scaled) {
  const terminals = await place.connect();
  const kills = scaled(100);
  const python = await openPython(terminals);
  await python.send("import time; turns = 0");
  const editor = await terminals.open("editor", ["vim", "-u", "NONE", "-i", "NONE", "-N", "-n", "notes"]);
  assert.equal((await editor.wait()).cue, "input", "vim must be on the PATH");
  await editor.send("i", { enter: false });
  const counter = await terminals.open("counter", ["python3", "-c", COUNTER]);
  const ended = counter.waitForExit({ timeoutMs: 60_000 + kills * 10_000 });
  ended.catch(() => {});
  const programs = async () =>
    (await terminals.list()).map(({ name, pid, owner, status }) => [name, pid, owner, status]);
  const atStart = await programs();
  const recoveries = [];
  let read = "";

  for (let round = 1; round <= kills; round++) {
    const { enginePid } = await place.status();
    await editor.send(String(round));
    await delay(lifeMs(round));
    const before = await editor.view();
    const underWay = Promise.all([python.send("turns += 1; time.sleep(0.004); turns"), counter.read()]);
    underWay.catch(() => {});
    // From before the turn's input arrives to after its answer.
    if (round % 8 > 0) await delay(round % 8);
    process.kill(enginePid, "SIGKILL");
    const { ms, result: after } = await timed(() => editor.view());
    recoveries.push(ms);
    assert.deepEqual(after, before, `The editor's screen changed at kill ${round}`);
    const [turn, text] = await underWay;
    assert.deepEqual([turn.cue, turn.output], ["input", String(round)]);
    read += text;
    assert.deepEqual(await programs(), atStart);
    assert.ok(atStart.every(([, pid]) => isRunning(pid)) && !isRunning(enginePid));
  }

  await terminals.run("touch stop");
  assert.equal((await ended).exitCode, 0);
  const lines = Number(readFileSync(join(place.dir, "last"), "utf8"));
  const expected = counted(lines);
  assertSameText(read + (await counter.read()), expected, "What was read");
  assertSameText(readFileSync(counter.logs.plain, "utf8"), expected, "The plain log");
  assertSameText(readFileSync(counter.logs.raw, "utf8"), throughTerminal(expected), "The raw log");
  await editor.sendKeys(["Escape", "Z", "Z"]);
  await editor.waitForExit();
  assertSameText(readFileSync(join(place.dir, "notes"), "utf8"), `${counted(kills)}\n`, "The editor's file");

  const slowest = Math.max(...recoveries);
  return [
    {
      what: `${kills} engine kills during counted output, with a REPL and an editor open`,
      measured: `all ${count(lines)} lines, ${kills} turns and ${kills} screens right`,
      target: "no program, line or screen lost",
      met: true,
    },
    {
      measured: `back in ${count(median(recoveries))} ms (median), ${count(slowest)} ms at worst`,
      target: "within 1 s",
      met: slowest <= 1000,
    },
  ];
}
