import { CHARS_PER_TOKEN, KiB, LIMITS } from "../../../protocol/limits.js";
import type { Excerpt } from "../../../protocol/types.js";
import { countLines, type Position } from "../../../screen/transcript.js";
import type { LogFile } from "../../../store/log-file.js";
import { visibleText } from "../terminal/echo.js";
import type { Range } from "../terminal/echo-match.js";
import { type Logged, lineNumber } from "./line-numbers.js";

/** The end of a command's output says more than its start. */
const HEAD_SHARE = 0.4;
export const MARK_CHARS = 72;

/** A slice of the plain log, and the parts of it that its reader is not shown, in order and apart. */
export interface LogSlice {
  from: Position;
  to: Position;
  hidden: Range[];
}

export function charBudget(maxTokens: number): number {
  return Math.min(maxTokens * CHARS_PER_TOKEN, LIMITS.readBytes);
}

/** The log between two places, cut in the middle to fit. Only what is shown is read, however much lies between. */
export function excerpt(terminal: Logged, slice: LogSlice, maxTokens: number): Excerpt {
  const { log } = terminal;
  const { from, to, hidden } = slice;
  const budget = charBudget(maxTokens);
  const hiddenBytes = hidden.reduce((sum, [start, end]) => sum + end - start, 0);
  // No character takes more than three bytes for each of its units.
  const window = 3 * budget + hiddenBytes + KiB;
  const whole = to.offset - from.offset <= 2 * window;
  const start = visibleText(log, from.offset, whole ? to.offset : from.offset + window, hidden);
  if (whole && start.length <= budget + (start.endsWith("\n") ? 1 : 0)) return { output: start };

  const room = Math.max(0, budget - MARK_CHARS);
  const head = headOf(start, Math.floor(room * HEAD_SHARE));
  const tail = tailOf(whole ? start : visibleText(log, to.offset - window, to.offset, hidden), room - head.length);
  const shown = Buffer.from(head + tail);
  const hiddenLines = hidden.reduce((sum, [first, end]) => sum + countLines(log.read(first, end)), 0);
  const omitted = {
    lines: Math.max(0, to.line - from.line - hiddenLines - countLines(shown)),
    bytes: to.offset - from.offset - hiddenBytes - shown.length,
  };
  const mark = markOf(omitted);
  const first = lineNumber(terminal, firstShown(log, slice)) + countLines(Buffer.from(head));
  // The tail's first line may be a part of one.
  const tailIsWhole = log.read(to.offset - Buffer.byteLength(tail) - 1, to.offset)[0] === 10;
  const last = lineNumber(terminal, to) - countLines(Buffer.from(tail)) - (tailIsWhole ? 1 : 0);
  const gaps = [{ from: first, to: Math.max(first, last) }];
  return { output: head + (head === "" || head.endsWith("\n") ? "" : "\n") + mark + tail, omitted, gaps };
}

export function markOf({ lines, bytes }: { lines: number; bytes: number }): string {
  return `[… ${lines} lines (${bytes} bytes) omitted; see the log …]\n`;
}

/** Where a slice begins for its reader, which in a shell is after the command's echo. */
export function firstShown(log: LogFile, { from, hidden }: LogSlice): Position {
  let at = from;
  for (const [start, end] of hidden) {
    if (start > at.offset) break;
    if (end > at.offset) at = { offset: end, line: at.line + countLines(log.read(at.offset, end)) };
  }
  return at;
}

/** The same, cut at the start. `chars` is the size before the cut, where a byte that was not read counts as one. */
export function newest(
  log: LogFile,
  from: number,
  to: number,
  hidden: Range[],
  budget: number,
): { text: string; chars: number } {
  const hiddenBytes = hidden.reduce((sum, [start, end]) => sum + end - start, 0);
  const start = Math.max(from, to - 3 * budget - hiddenBytes - KiB);
  const text = visibleText(log, start, to, hidden);
  return { text: text.length > budget ? tailOf(text, budget) : text, chars: text.length + start - from };
}

/** Cuts at a line end if one is near, and never inside a character. */
function headOf(text: string, length: number): string {
  const head = text.slice(0, length);
  const lineEnd = head.lastIndexOf("\n") + 1;
  return lineEnd > length / 2 ? head.slice(0, lineEnd) : head.replace(/[\ud800-\udbff]$/, "");
}

function tailOf(text: string, length: number): string {
  const tail = text.slice(text.length - length);
  const lineStart = tail.indexOf("\n") + 1;
  return lineStart > 0 && lineStart < length / 2 ? tail.slice(lineStart) : tail.replace(/^[\udc00-\udfff]/, "");
}
