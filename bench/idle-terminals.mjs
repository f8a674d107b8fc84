import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { beside, each } from "./harness/baseline.mjs";
import { alternate, MB } from "./harness/figures.mjs";
import { inPlace } from "./harness/place.mjs";
import { multiply, openPython } from "./harness/python.mjs";
import { cpuMs, onLinux, residentBytes } from "./harness/usage.mjs";

const TERMINALS = 100;
/** Each has a full screen, in an emulator: a shell's prompt or a hidden cursor is more than plain output. */
const FILL = "seq -f '%0100g' 200";
const COMMANDS = [undefined, `${FILL}; printf '\\033[?25l'; cat`];
/** Each terminal's last checkpoint is taken by then. */
const SETTLE_MS = 3000;
const MEASURE_MS = 20_000;
const TARGETS = { percent: 0.5, megabytes: 1.5, turn: 1.2 };
const WHAT = `${TERMINALS} idle terminals`;

export const idleTerminals = onLinux(WHAT, async (place, scaled) => {
  const terminals = await place.connect();
  const crowded = await openPython(terminals);
  const status = await place.status();
  const empty = residentBytes(status);
  for (let index = 0; index < TERMINALS; index++) {
    const command = COMMANDS[index % COMMANDS.length];
    const terminal = await terminals.open(`t${index}`, command);
    await terminal.wait();
    if (!command) await terminal.run(FILL);
    assert.match(await terminal.screen(), /^0+200$/m);
  }
  await delay(SETTLE_MS);
  const megabytes = (residentBytes(status) - empty) / TERMINALS / MB;
  const used = () => cpuMs(status.keeperPid) + cpuMs(status.enginePid);
  const [before, start] = [used(), performance.now()];
  await delay(scaled(MEASURE_MS));
  const percent = (100 * (used() - before)) / (performance.now() - start);

  const ms = await inPlace(async (other) => {
    const turns = (python) => each(scaled(100), (number) => multiply(python, number));
    return alternate(21, { crowded: turns(crowded), alone: turns(await openPython(await other.connect())) });
  });
  assert.equal((await place.status()).running, TERMINALS + 1);
  const under = (what, figure, unit, limit) => ({
    ...{ what: `${WHAT}: ${what}`, termcue: `${figure.toFixed(2)}${unit}` },
    ...{ target: `under ${limit}${unit}`, met: figure < limit },
  });
  return [
    under("share of a core", percent, "%", TARGETS.percent),
    under("memory for each", megabytes, " MB", TARGETS.megabytes),
    beside(`${WHAT}: a REPL turn beside them`, ms.crowded, "alone", ms.alone, TARGETS.turn),
  ];
});
