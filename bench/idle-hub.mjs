import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { cpuMs } from "./harness/usage.mjs";

const BIN = fileURLToPath(new URL("../dist/bin.cjs", import.meta.url));
const TERMINALS = 100;
const COMMANDS = [undefined, "cat", "echo up; sleep 3600"];
/** Start-up is over by then. V8 shrinks each heap once, about 16 s after the last busy spell, for some 150 ms in all. */
const SETTLE_MS = 25_000;
const MEASURE_MS = 30_000;
const TARGET_PERCENT = 1;

/** The hub at 200×50 over shells, readers and sleepers. It runs in one more terminal, whose cost counts too. */
export async function idleHub(place, scaled) {
  const what = `CPU of an idle hub over ${TERMINALS} terminals, with the engine and the keeper`;
  if (process.platform !== "linux") return [{ what, termcue: "needs Linux" }];
  const terminals = await place.connect();
  for (let index = 0; index < TERMINALS; index++) await terminals.open(`t${index}`, COMMANDS[index % COMMANDS.length]);
  const options = { cols: 200, rows: 50, env: { TERMCUE_HOME: place.stateDir } };
  const hub = await terminals.open("hub", [process.execPath, BIN, "hub"], options);
  await hub.expect(`${TERMINALS} live`);
  const { enginePid, keeperPid } = await place.status();
  const pids = { hub: (await hub.info()).pid, engine: enginePid, keeper: keeperPid };
  await delay(scaled(SETTLE_MS));

  const before = Object.values(pids).map(cpuMs);
  const start = performance.now();
  await delay(scaled(MEASURE_MS));
  const shares = Object.values(pids).map(
    (pid, index) => (100 * (cpuMs(pid) - before[index])) / (performance.now() - start),
  );
  assert.match(await hub.screen(), new RegExp(`${TERMINALS} live.*(wants input|at prompt)`, "s"));

  const total = shares.reduce((sum, share) => sum + share);
  const parts = Object.keys(pids).map((name, index) => `${name} ${shares[index].toFixed(2)}`);
  const termcue = `${total.toFixed(2)}% of a core (${parts.join(", ")})`;
  return [{ what, termcue, target: `under ${TARGET_PERCENT}%`, met: total < TARGET_PERCENT }];
}
