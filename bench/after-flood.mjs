import assert from "node:assert/strict";
import { beside, each } from "./harness/baseline.mjs";
import { megabytes, writeBuildLog } from "./harness/build-log.mjs";
import { alternate, MB } from "./harness/figures.mjs";

const ROUNDS = 15;
const TARGET = 1.5;

/** Each of these looks at the end of the output, so what came before should cost nothing. */
export async function afterFlood(place, scaled) {
  const terminals = await place.connect();
  const { text, lastLine, print } = writeBuildLog(place, scaled(2 * MB));
  async function flooded(times) {
    const terminal = await terminals.open(`flood${times}`, `${print(times)}; echo over; exec cat`);
    assert.equal((await terminal.wait({ timeoutMs: 120_000 })).cue, "input");
    return terminal;
  }
  const [small, large] = [await flooded(1), await flooded(100)];
  // A reply comes last, since `expect` looks no further back than the last input.
  const looks = {
    "`screen`": async (terminal) => assert((await terminal.screen()).includes(`${lastLine}\nover`)),
    "`expect`": async (terminal) => assert.equal((await terminal.expect(/^over$/m)).match, "over"),
    "A reply": async (terminal, number) => assert.equal((await terminal.send(`${number}`)).output, `${number}`),
  };
  const rows = [];
  for (const [what, look] of Object.entries(looks)) {
    const side = (terminal) => each(scaled(20), (number) => look(terminal, number));
    const ms = await alternate(ROUNDS, { small: side(small), large: side(large) });
    const after = (times) => `after ${megabytes(times * text.length)}`;
    rows.push(beside(`${what} ${after(100)}`, ms.large, after(1), ms.small, TARGET));
  }
  return rows;
}
