import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { beside, each } from "./harness/baseline.mjs";
import { megabytes, writeBuildLog } from "./harness/build-log.mjs";
import { alternate, MB, median } from "./harness/figures.mjs";
import { onLinux, peakBytes } from "./harness/usage.mjs";

const ROUNDS = 3;
const TARGET = 11;
/** Keeping even a tenth of the further output would go over this. */
const FLAT = 1.1;

export const tenTimesOutput = onLinux("Ten times the output", async (place, scaled) => {
  const terminals = await place.connect();
  const status = await place.status();
  const { text, lastLine, print } = writeBuildLog(place, scaled(20 * MB));
  const peaks = { 1: [], 10: [] };
  const side = (times) => async () => {
    let reply;
    const run = async () => (reply = await terminals.run(print(times), { timeoutMs: 120_000 }));
    peaks[times].push(await peakBytes(status, run));
    assert(reply.exitCode === 0 && reply.output.endsWith(lastLine));
    const terminal = await terminals.get(reply.name);
    await terminal.kill();
    rmSync(dirname(reply.log), { recursive: true });
    return reply.elapsedMs;
  };
  // The smaller output also runs alone first, since a heap that has grown stays so for a while.
  await alternate(ROUNDS, { once: side(1) });
  const little = median(peaks[1]);
  const ms = await alternate(ROUNDS, { once: side(1), tenTimes: side(10) });
  const much = median(peaks[10]);
  const [small, large] = [megabytes(text.length), megabytes(10 * text.length)];
  return [
    beside(`${large} of output`, ms.tenTimes, small, ms.once, TARGET),
    {
      ...{ what: `${large} of output: peak memory`, termcue: megabytes(much), tmux: `${megabytes(little)} (${small})` },
      ...{ ratio: `${(much / little).toFixed(2)}x the memory`, target: `at most ${FLAT}x`, met: much / little <= FLAT },
    },
  ];
});

export async function tenTimesTerminals(place, scaled) {
  const terminals = await place.connect();
  const few = scaled(30);
  const side = (count) =>
    each(1, async () => {
      const all = [];
      for (let index = 0; index < count; index++) all.push(await terminals.open(`t${index}`, ["cat"]));
      for (const terminal of all) assert.equal((await terminal.send(terminal.name)).output, terminal.name);
      await terminals.killAll();
      assert.deepEqual(await terminals.list(), []);
    });
  const ms = await alternate(5, { few: side(few), many: side(10 * few) });
  return [beside(`Opening, using and killing ${10 * few} terminals`, ms.many, `${few} terminals`, ms.few, TARGET)];
}
