import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { connect } from "termcue";
import { alternate, timed } from "./harness/figures.mjs";
import { BIN } from "./harness/place.mjs";
import { multiply, openPython } from "./harness/python.mjs";

const ROUNDS = 7;
const TURNS = 300;

/** What the bridge itself adds to a REPL turn. A real link adds its round trip. */
export async function viaTurn(place, scaled) {
  const direct = await openPython(await place.connect());
  const bin = join(place.dir, "bin");
  mkdirSync(bin);
  symlinkSync(BIN, join(bin, "termcue"));
  const via = ["env", `TERMCUE_HOME=${place.stateDir}`, `PATH=${bin}:${process.env.PATH}`];
  const far = await connect({ via, cwd: bin });
  place.defer(() => far.close());

  const turns = scaled(TURNS);
  const each = (python) => async (round) => {
    const { ms } = await timed(async () => {
      for (let turn = 1; turn <= turns; turn++) await multiply(python, round * turns + turn);
    });
    return ms / turns;
  };
  const ms = await alternate(ROUNDS, { direct: each(direct), bridged: each(await openPython(far)) });
  return [
    {
      what: "A REPL turn through a local bridge, beside a direct one",
      termcue: `${ms.bridged.toFixed(2)} ms`,
      tmux: `${ms.direct.toFixed(2)} ms`,
      ratio: `${(ms.bridged - ms.direct).toFixed(2)} ms more`,
    },
  ];
}
