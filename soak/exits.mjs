import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { count, MB } from "../bench/harness/figures.mjs";
import { underLoad } from "../bench/harness/load.mjs";
import { assertSameText, throughTerminal } from "../bench/harness/same-text.mjs";
import { counted, inParallel } from "./counting.mjs";

/** From output that fits the terminal's buffer, so that the program is gone before the first read, to many times it. */
const LINES = [1, 700, 3000, 20_000, 20_000];
/** Long enough for a program to write its last output and end unobserved. */
const STALL_MS = 15;

/** Programs end while their output is still unread. All of it must be in the reply and both logs at `exit`. */
export async function exits(place, scaled) {
  const terminals = await place.connect();
  const total = scaled(1000);
  let bytes = 0;

  async function runOne(index) {
    const lines = LINES[index % LINES.length];
    const pipe = index % 4 === 3;
    const expected = `${counted(lines)}END`;
    const reply = await terminals.run(`seq ${lines}; printf END`, { pipe, maxTokens: expected.length });
    assert.deepEqual([reply.cue, reply.exitCode], ["exit", 0]);
    assertSameText(reply.output, expected, `Reply ${index}`);
    assertSameText(readFileSync(reply.log, "utf8").trimEnd(), expected, `Plain log ${index}`);
    const raw = readFileSync(join(dirname(reply.log), "raw.log"), "utf8");
    assertSameText(raw, pipe ? expected : throughTerminal(expected), `Raw log ${index}`);
    bytes += expected.length;
  }

  place.defer(stallInTurn(await place.status()));
  await underLoad(() => inParallel(total, 4, runOne));
  const what = `${count(total)} exits with a slow reader`;
  return [{ what, measured: `0 of ${(bytes / MB).toFixed(1)} MB lost`, target: "no byte lost", met: true }];
}

/** Freezes the keeper, then the engine, then neither, over and over. Returns the function that ends this. */
function stallInTurn({ keeperPid, enginePid }) {
  const turns = [keeperPid, enginePid, undefined];
  const signal = (name) => turns[0] && process.kill(turns[0], name);
  const timer = setInterval(() => {
    signal("SIGCONT");
    turns.push(turns.shift());
    signal("SIGSTOP");
  }, STALL_MS);
  return () => {
    clearInterval(timer);
    signal("SIGCONT");
  };
}
