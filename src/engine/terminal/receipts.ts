// An answer uses up output and news when it is made, and may then never arrive. Its receipt says what to give back.
import type { Call } from "../call.js";
import { putBack, type Question, type Span } from "./cursor.js";
import type { Terminal } from "./terminal.js";

/**
 * Every note carries the receipts. A caller that confirms its answers leaves few. One that does not, as on another
 * machine, would keep the list full, so its receipts go sooner.
 */
const MAX_RECEIPTS = { confirming: 256, other: 16 };

interface Change<T> {
  before?: T;
  after?: T;
}

export interface Receipt {
  /** Of the call. */
  key: string;
  /** Whose reply cursor moved. Absent for `read`. */
  owner?: string;
  /** Its caller will confirm that the answer arrived. */
  awaited?: boolean;
  /** The program's last event at the time. */
  seq: number;
  spans: Span[];
  masked?: number;
  question?: Change<Question>;
  /** The last question that was reported to anyone. */
  anyQuestion?: Change<Question>;
  command?: Change<number>;
  /** The guard on a password prompt that it lifted. */
  secretAt?: number;
  undelivered?: number;
  /** The ports that it was the first to report. */
  ports?: number[];
  /** It was the first to report the exit. */
  exit?: boolean;
  /** It said what the program did not inherit. */
  start?: boolean;
  /** The key of the person's control that it reported. */
  control?: string;
}

export function keepReceipt(terminal: Terminal, { caller, confirms }: Call, receipt: Receipt): void {
  const { state } = terminal.cursors;
  if (confirms) caller.unconfirmed.set(receipt.key, terminal);
  receipt.awaited = confirms;
  const all = [...(state.receipts ?? []), receipt];
  const alike = all.filter(({ awaited }) => awaited === receipt.awaited);
  const full = alike.length > (receipt.awaited ? MAX_RECEIPTS.confirming : MAX_RECEIPTS.other);
  state.receipts = full ? all.filter((each) => each !== alike[0]) : all;
}

/** Call it when the answer has arrived. */
export function dropReceipt({ cursors: { state } }: Terminal, key: string): Receipt | undefined {
  const index = state.receipts?.findIndex((receipt) => receipt.key === key) ?? -1;
  return index < 0 ? undefined : state.receipts?.splice(index, 1)[0];
}

/** Gives back what a call's answer used up, whatever later answers have used since. Returns whether it had one. */
export function undoAnswer(terminal: Terminal, key: string): boolean {
  const receipt = dropReceipt(terminal, key);
  if (!receipt) return false;
  const { cursors, control } = terminal;
  const { state } = cursors;
  const { owner, ports, undelivered } = receipt;
  const cursor = owner === undefined ? cursors.read : cursors.find(owner);
  if (cursor) {
    putBack(cursor, receipt.spans);
    cursor.masked -= receipt.masked ?? 0;
    cursor.question = reverted(cursor.question, receipt.question);
    cursor.command = reverted(cursor.command, receipt.command);
  }
  state.question = reverted(state.question, receipt.anyQuestion);
  state.secretAt ??= receipt.secretAt;
  if (undelivered) state.undelivered = (state.undelivered ?? 0) + undelivered;
  if (ports) state.ports = state.ports.filter((port) => !ports.includes(port));
  if (receipt.exit) state.exitReported = false;
  if (receipt.start) state.startReported = undefined;
  if (control && control.key === receipt.control) control.told = control.told.filter((told) => told !== owner);
  // A wait that is under way may now have news.
  for (const watcher of terminal.watchers) watcher();
  return true;
}

/** A value that has changed again since stands. They are compared as text, since a new engine has only copies. */
function reverted<T>(now: T | undefined, change: Change<T> | undefined): T | undefined {
  return change && JSON.stringify(now) === JSON.stringify(change.after) ? change.before : now;
}
