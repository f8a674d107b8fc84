import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { connect } from "termcue";

export const BIN = fileURLToPath(new URL("../../dist/bin.cjs", import.meta.url));
/** A signal often comes twice, forwarded and through the process group, and the second must not hit the clean-up. */
const SECOND_SIGNAL_MS = 200;

export const execute = promisify(execFile);

/**
 * Runs a job with a folder and a termcue of its own, and undoes everything afterwards, also on Ctrl-C.
 * The job gets `dir`, `stateDir`, `connect()`, `status()`, `stop()` and `defer(undo)`.
 */
export async function inPlace(job) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "termcue-")));
  const stateDir = join(dir, "state");
  const undos = [() => rmSync(dir, { recursive: true, force: true })];
  const defer = (undo) => void undos.push(undo);
  const cli = (...args) =>
    execute(process.execPath, [BIN, ...args], { env: { ...process.env, TERMCUE_HOME: stateDir } });
  const status = async () => JSON.parse((await cli("status", "--json")).stdout);
  const stop = () => cli("stop", "--force");

  let connected = false;
  async function connectHere() {
    connected = true;
    defer(stop);
    const terminals = await connect({ stateDir, cwd: dir });
    defer(() => terminals.close());
    return terminals;
  }

  let undoing;
  async function undoAll() {
    for (const undo of undos.toReversed()) await Promise.resolve().then(undo).catch(console.error);
  }
  const finish = () => (undoing ??= undoAll());
  let exiting;
  function interrupt() {
    exiting ??= delay(SECOND_SIGNAL_MS)
      .then(finish)
      .then(() => process.exit(130));
  }
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  try {
    const result = await job({ dir, stateDir, connect: connectHere, status, stop, defer });
    // The keeper and the engine carry on after a fault of their own, and only say so here.
    if (connected) assert.equal(readFileSync(join(stateDir, "run/service.log"), "utf8"), "");
    return result;
  } finally {
    await (exiting ?? finish());
    await exiting;
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
