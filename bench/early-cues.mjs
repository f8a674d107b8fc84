import assert from "node:assert/strict";
import { count } from "./harness/figures.mjs";
import { underLoad } from "./harness/load.mjs";
import { openPython } from "./harness/python.mjs";

/** Ways to be busy before the answer: not at all, computing, asleep, asleep behind a false prompt, awaiting a thread. */
const TURNS = [
  { before: "pass", shown: "" },
  { before: "_ = sum(range(20000))", shown: "" },
  { before: "time.sleep(0.001)", shown: "" },
  { before: "print('>>> ', end='', flush=True); time.sleep(0.002)", shown: ">>> " },
  { before: "t = threading.Timer(0.001, print, ['late']); t.start(); t.join()", shown: "late\n" },
];

/** A cue is early if it comes before the turn's whole answer and the next prompt. */
export async function earlyCues(place, scaled) {
  const python = await openPython(await place.connect());
  await python.send("import threading, time");
  const half = scaled(5000);
  const early = [];

  async function converse(first) {
    for (let turn = first; turn < first + half; turn++) {
      const { before, shown } = TURNS[turn % TURNS.length];
      const reply = await python.send(`${before}; print(${turn}*7)`);
      assert.equal(reply.cue, "input", `Turn ${turn} got no cue`);
      if (reply.output === `${shown}${turn * 7}` && reply.prompt === ">>>") continue;
      early.push(reply);
      // Lets the rest of the answer pass, so that it does not spoil the next turn too.
      await python.waitForIdle({ quietMs: 100 });
      await python.send("pass");
    }
  }

  await converse(0);
  await underLoad(() => converse(half));
  const turns = count(2 * half);
  assert.ok(
    early.length === 0,
    `${early.length} of ${turns} replies were early or wrong:\n${JSON.stringify(early[0])}`,
  );
  const what = `Early cues in ${turns} REPL turns, half under full CPU load`;
  return [{ what, termcue: String(early.length), target: "0", met: true }];
}
