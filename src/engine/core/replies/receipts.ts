// Keeps the receipts of answers until they have arrived, and gives back what a lost one had used up.
import type { Call } from "../call.js";
import { putBack } from "../terminal/cursor.js";
import type { CursorsState } from "../terminal/cursors.js";
import type { Receipt, Transition } from "../terminal/receipt.js";
import type { Terminal } from "../terminal/terminal.js";

/**
 * The receipts are saved with each change of the metadata. A caller that confirms its answers leaves few. One that does not, as on another
 * machine, would keep the list full, so its receipts go sooner.
 */
const MAX_RECEIPTS = { confirming: 256, other: 16 };

/** Makes the answer with `use`, which moves cursors and says how, and saves all of that at once. */
export function withReceipt(terminal: Terminal, call: Call, use: (state: CursorsState) => Receipt): Receipt {
  return terminal.cursors.edit((state) => {
    const receipt = use(state);
    call.awaitConfirmation?.(terminal);
    receipt.awaited = call.awaitConfirmation && true;
    const all = [...(state.receipts ?? []), receipt];
    const alike = all.filter(({ awaited }) => awaited === receipt.awaited);
    const full = alike.length > (receipt.awaited ? MAX_RECEIPTS.confirming : MAX_RECEIPTS.other);
    state.receipts = full ? all.filter((each) => each !== alike[0]) : all;
    return receipt;
  });
}

/** Gives back what a call's answer used up, whatever later answers have used since. */
export function undoAnswer(terminal: Terminal, key: string): void {
  const { cursors, control } = terminal;
  const receipt = cursors.takeReceipt(key);
  if (!receipt) return;
  const { owner, ports, undelivered } = receipt;
  cursors.edit((state) => {
    const cursor = owner === undefined ? cursors.read : cursors.find(owner);
    if (cursor) {
      putBack(cursor, receipt.spans);
      cursor.masked -= receipt.masked ?? 0;
      cursor.question = reverted(cursor.question, receipt.question);
      if (receipt.ownExit) cursor.exitReported = undefined;
      cursor.announced = reverted(cursor.announced, receipt.announced);
      cursor.command = reverted(cursor.command, receipt.command);
    }
    state.question = reverted(state.question, receipt.anyQuestion);
    state.secretAt ??= receipt.secretAt;
    if (undelivered) state.undelivered = (state.undelivered ?? 0) + undelivered;
    if (ports) state.ports = state.ports.filter((port) => !ports.includes(port));
    state.servicePrompt = reverted(state.servicePrompt, receipt.service);
    if (receipt.exit) state.exitReported = false;
    if (receipt.start) state.startReported = undefined;
  });
  if (control && control.key === receipt.control)
    terminal.setControl({ ...control, told: control.told.filter((told) => told !== owner) });
  terminal.notify();
}

/** A value that has changed again since stands. They are compared as text, since a new engine has only copies. */
function reverted<T>(now: T | undefined, change: Transition<T> | undefined): T | undefined {
  return change && JSON.stringify(now) === JSON.stringify(change.after) ? change.before : now;
}
