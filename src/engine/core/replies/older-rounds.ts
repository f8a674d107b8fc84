// When a watcher's unread output is too long for a reply, its older rounds are what is cut.
import { CHARS_PER_TOKEN } from "../../../protocol/limits.js";
import type { LineRange, Reply } from "../../../protocol/types.js";
import type { Position } from "../../../screen/transcript.js";
import type { Call } from "../call.js";
import { charBudget, excerpt, firstShown, type LogSlice, MARK_CHARS, markOf } from "../log/excerpt.js";
import { lineNumber } from "../log/line-numbers.js";
import type { Range } from "../terminal/echo-match.js";
import type { Pause } from "../terminal/progress.js";
import type { Terminal } from "../terminal/terminal.js";

/** A pause this long is taken to lie between two rounds, however long the others were. */
const BETWEEN_ROUNDS_MS = 2000;

export interface OlderRounds {
  gap: LineRange;
  omitted: { lines: number; bytes: number };
  /** What follows them, and the budget that their mark leaves for it. */
  rest: LogSlice;
  restTokens: number;
}

/** Returns nothing if the slice fits, or is all one round. */
export function olderRounds(
  terminal: Terminal,
  call: Call,
  slice: LogSlice,
  maxTokens: number,
): OlderRounds | undefined {
  const { to, hidden } = slice;
  const first = firstShown(terminal.log, slice);
  const pauses = (terminal.progress.pauses ?? []).filter(
    ({ next }) => next.offset >= first.offset && next.offset < to.offset,
  );
  const newest = newestRound(pauses, call);
  if (!newest || newest.offset === first.offset || !excerpt(terminal, slice, maxTokens).omitted) return undefined;
  const restTokens = Math.max(1, maxTokens - Math.ceil(MARK_CHARS / CHARS_PER_TOKEN));
  // The round may have begun before that pause, so all that fits is kept.
  const fitting = pauses.find(({ next }) => to.offset - next.offset <= charBudget(restTokens))?.next;
  const from = fitting && fitting.offset < newest.offset ? fitting : newest;
  const stillHidden = hidden
    .filter(([, end]) => end > from.offset)
    .map(([start, end]): Range => [Math.max(start, from.offset), end]);
  const firstLine = lineNumber(terminal, first);
  return {
    gap: { from: firstLine, to: Math.max(firstLine, lineNumber(terminal, from) - 1) },
    omitted: { lines: from.line - first.line, bytes: from.offset - first.offset },
    rest: { from, to, hidden: stillHidden },
    restTokens,
  };
}

/** A round may have pauses of its own. They are mostly far shorter than the pauses between rounds. */
function newestRound(pauses: Pause[], call: Call): Position | undefined {
  const calledAt = Date.now() - (performance.now() - call.startedAt);
  // A pause that the wait saw from its start would have ended the wait, had the round been over.
  const unseen = pauses.filter(({ since }) => since <= calledAt);
  const least = Math.min(BETWEEN_ROUNDS_MS, Math.max(0, ...unseen.map(({ ms }) => ms)) / 2);
  return unseen.findLast(({ ms }) => ms >= least)?.next;
}

/** Puts the mark for the older rounds before a reply's output. */
export function withOlderRounds(reply: Reply, older: OlderRounds | undefined): Reply {
  if (!older) return reply;
  const { lines, bytes } = reply.omitted ?? { lines: 0, bytes: 0 };
  return {
    ...reply,
    output: markOf(older.omitted) + reply.output,
    omitted: reply.digested ? undefined : { lines: lines + older.omitted.lines, bytes: bytes + older.omitted.bytes },
    gaps: [older.gap, ...(reply.gaps ?? [])],
    // The count would leave out the older rounds.
    troubleOmitted: undefined,
  };
}
