// One reader's progress through the plain log.
import type { Position } from "../../../screen/transcript.js";
import type { Range } from "./echo-match.js";

/** Past this, the oldest two merge, and the text between them comes a second time. */
const MAX_RETURNED = 64;

export interface Span {
  from: Position;
  to: Position;
}

/** Tells one wait for input from the next. */
export interface Question {
  turn: string;
  /** The line of the log on which its prompt stands, if it has one. */
  line?: number;
}

export interface Cursor {
  at: Position;
  /** Parts before `at` that went into answers which never arrived, in order and apart. */
  returned?: Span[];
  /** The count of masked secrets that the reader has been told of. */
  masked: number;
  /** The last one that was reported. */
  question?: Question;
  /** A reply to this owner has given the exit. */
  exitReported?: boolean;
  /** How far the owner's own reads of what is new have got. */
  readTo?: number;
  /** The last end or question that the owner was told of in passing, during a call about something else. */
  announced?: string;
  /** The number of the last of the reader's own commands whose status was reported. */
  command?: number;
  /** The program's last event when the cursor moved. Replayed earlier ones leave it alone. */
  seq: number;
}

export function firstUnread({ at, returned }: Cursor): Position {
  return returned?.[0]?.from ?? at;
}

/** The parts between `firstUnread` and `to` that the reader has had, together with `hidden`, in order and apart. */
export function skipped({ at, returned }: Cursor, to: number, hidden: Range[] = []): Range[] {
  if (!returned) return hidden;
  const seen = returned.map((span, index): Range => [span.to.offset, (returned[index + 1]?.from ?? at).offset]);
  const ranges: Range[] = [];
  for (const [start, end] of [...seen, ...hidden].filter(([start]) => start < to).sort((a, b) => a[0] - b[0])) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], Math.min(end, to));
    else ranges.push([start, Math.min(end, to)]);
  }
  return ranges;
}

/** Marks all before `to` as read, and returns the parts that were not. */
export function advance(cursor: Cursor, to: Position, seq: number): Span[] {
  const unread = [...(cursor.returned ?? []), { from: cursor.at, to }];
  const left = cursor.returned?.map((span) => ({ from: later(span.from, to), to: span.to })).filter(hasText);
  cursor.at = later(cursor.at, to);
  cursor.returned = left?.length ? left : undefined;
  cursor.seq = seq;
  return cutAt(unread, to);
}

/** Makes parts that `advance` gave unread again. */
export function putBack(cursor: Cursor, spans: Span[]): void {
  const merged: Span[] = [];
  const all = cutAt([...(cursor.returned ?? []), ...spans], cursor.at).sort((a, b) => a.from.offset - b.from.offset);
  for (const [index, span] of all.entries()) {
    const last = merged.at(-1);
    if (last && (span.from.offset <= last.to.offset || index <= all.length - MAX_RETURNED))
      last.to = later(last.to, span.to);
    else merged.push(span);
  }
  if (merged.at(-1)?.to.offset === cursor.at.offset) cursor.at = (merged.pop() as Span).from;
  cursor.returned = merged.length > 0 ? merged : undefined;
}

/** Makes all from `to` on unread. */
export function rewind(cursor: Cursor, to: Position): void {
  cursor.at = earlier(cursor.at, to);
  if (cursor.returned) putBack(cursor, []);
}

export function cutAt(spans: Span[], end: Position): Span[] {
  return spans.map(({ from, to }) => ({ from, to: earlier(to, end) })).filter(hasText);
}

export const earlier = (a: Position, b: Position): Position => (a.offset <= b.offset ? a : b);
const later = (a: Position, b: Position): Position => (a.offset >= b.offset ? a : b);
const hasText = ({ from, to }: Span): boolean => from.offset < to.offset;
