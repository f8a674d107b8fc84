import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { count, MB, median, percentile, timed } from "../bench/harness/figures.mjs";
import { multiply, openPython } from "../bench/harness/python.mjs";
import { residentBytes } from "../bench/harness/usage.mjs";

/** A terminal's plain and raw logs at 128 MiB each, its timing at half that, and the copy that a trim makes. */
const CAP_BYTES = (128 + 128 + 64 + 16) * 2 ** 20;
/** The garbage collector alone moves the figure by a few per cent. */
const FLAT = 1.1;
const TURN_GAP_MS = 10;

/** `yes` runs at full speed while another terminal holds a conversation. */
export const flood = (pipe) => (place, scaled) => floodOn(pipe, place, scaled);

async function floodOn(pipe, place, scaled) {
  const terminals = await place.connect();
  const seconds = scaled(60);
  const python = await openPython(terminals);
  const status = await place.status();
  const yes = await terminals.get((await terminals.run(["yes"], { pipe, timeoutMs: 0 })).name);
  const [turns, memory, disk] = [[], [], []];

  for (const end = performance.now() + seconds * 1000; performance.now() < end; await delay(TURN_GAP_MS)) {
    turns.push((await timed(() => multiply(python, turns.length))).ms);
    memory.push(residentBytes(status));
    disk.push(folderBytes(dirname(yes.logs.plain)));
  }

  await yes.press("Control+C");
  const last = await yes.wait();
  assert.deepEqual([last.cue, last.exitCode], ["exit", 130]);
  assert.deepEqual(await place.status().then(({ enginePid }) => enginePid), status.enginePid);
  const dropped = Number(/^\d+/.exec(last.logIncomplete) ?? 0);
  const written = dropped + statSync(last.log).size;
  const third = Math.ceil(memory.length / 3);
  const [middle, late] = [median(memory.slice(third, -third)), median(memory.slice(-third))];
  const [peak, peakDisk, p99] = [Math.max(...memory), Math.max(...disk), percentile(turns, 99)];
  const mb = (bytes) => `${count(bytes / MB)} MB`;
  return [
    {
      what: `\`yes\` ${pipe ? "on a pipe " : ""}for ${seconds} s (${mb(written)})`,
      measured: `keeper and engine ${mb(peak)} at most; ${mb(middle)} in the middle third, ${mb(late)} in the last`,
      target: "under 250 MB, and flat within 10%",
      met: peak < 250 * MB && late <= middle * FLAT,
    },
    {
      measured: `logs ${mb(peakDisk)} at most; ${mb(dropped)} reported as dropped`,
      target: `under the cap of ${mb(CAP_BYTES)}`,
      met: peakDisk < CAP_BYTES,
    },
    {
      measured: `another terminal's turn ${p99.toFixed(1)} ms at the 99th percentile of ${count(turns.length)}`,
      target: "under 50 ms",
      met: p99 < 50,
    },
  ];
}

function folderBytes(folder) {
  const sizes = readdirSync(folder).map((file) => statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0);
  return sizes.reduce((sum, size) => sum + size, 0);
}
