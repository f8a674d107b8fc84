// Decides what a reader gets of a long output, and reads the log for the digest.

import { open } from "node:fs/promises";
import type { Source } from "../../../digest/blocks.js";
import { countTrouble, digestOf, linesOf } from "../../../digest/digest.js";
import { type Purpose, purposeOf } from "../../../digest/purpose.js";
import { DEFAULTS } from "../../../protocol/limits.js";
import type { DigestMode } from "../../../protocol/requests.js";
import type { Excerpt, LineRange } from "../../../protocol/types.js";
import { charBudget, firstShown, type LogSlice } from "./excerpt.js";
import { type Logged, lineNumber } from "./line-numbers.js";

/** About what a second call and its note cost. A smaller saving is not worth the chance of one. */
const LEAST_SAVING_CHARS = 200;
/** The last line of a reply's text comes on top of the digest. */
const LAST_LINE_CHARS = 200;

/** Whose output it is. */
export interface Producer {
  command: string;
  /** Absent while it runs. */
  exitCode?: number | null;
  /** The output follows something that was typed into it. */
  answered?: boolean;
}

export interface DigestRequest {
  mode: DigestMode;
  maxTokens?: number;
  signal: AbortSignal;
}

/** Takes the slice's plain excerpt, and gives what should stand in its place. */
export async function improveExcerpt(
  terminal: Logged,
  slice: LogSlice,
  plain: Excerpt,
  { command, exitCode, answered }: Producer,
  request: DigestRequest,
): Promise<Excerpt> {
  const fits = !plain.omitted;
  if (fits && plain.output.length < 2 * LEAST_SAVING_CHARS) return plain;
  const failed = typeof exitCode === "number" && exitCode !== 0;
  const purpose: Purpose = answered && !failed ? "data" : purposeOf(command);
  const wanted = request.mode === "always" || (purpose === "program" ? failed : purpose !== "data");
  if (!fits && !wanted) return withTroubleCount(terminal, slice, plain, request.signal);
  // A digest is made of the log's lines, so it would bring back an echo or another reply's output from their midst.
  const { offset } = firstShown(terminal.log, slice);
  const unbroken = slice.hidden.every(([start]) => start < offset);
  if (fits && !(purpose === "build" && unbroken)) return plain;
  const succeeded = exitCode === 0 || (failed || request.mode === "always" ? false : undefined);
  const digest = await digestSlice(terminal, slice, { ...request, succeeded, fits });
  return !digest || (fits && plain.output.length - digest.output.length < LEAST_SAVING_CHARS) ? plain : digest;
}

export async function withTroubleCount(
  terminal: Logged,
  slice: LogSlice,
  cut: Excerpt,
  signal: AbortSignal,
): Promise<Excerpt> {
  const [gap] = cut.gaps ?? [];
  const troubleOmitted = gap && (await reading(terminal, slice, gap, signal, countTrouble));
  return troubleOmitted === undefined ? cut : { ...cut, troubleOmitted };
}

export function digestSlice(
  terminal: Logged,
  slice: LogSlice,
  options: Omit<DigestRequest, "mode"> & { succeeded?: boolean; fits?: boolean; lines?: Partial<LineRange> },
): Promise<Excerpt | undefined> {
  const { maxTokens = DEFAULTS.maxTokens, succeeded, lines = {}, signal } = options;
  const budget = charBudget(maxTokens);
  return reading(terminal, slice, lines, signal, async (source, firstLine) => {
    const maxChars = Math.max(budget - LAST_LINE_CHARS, budget / 2);
    const { text, gaps } = await digestOf(source, { firstLine, maxChars, succeeded, fits: options.fits ?? false });
    return { output: text, gaps: gaps.length > 0 ? gaps : undefined, digested: true };
  });
}

/** Resolves with nothing if the file lacks the slice's end, as on a full disk. The file stays readable when trimmed. */
async function reading<T>(
  terminal: Logged,
  slice: LogSlice,
  { from = 1, to = Number.POSITIVE_INFINITY }: Partial<LineRange>,
  signal: AbortSignal,
  use: (source: Source, firstLine: number) => Promise<T>,
): Promise<T | undefined> {
  const { log } = terminal;
  const first = firstShown(log, slice);
  if ((log.spans.at(-1)?.end ?? 0) < slice.to.offset) return undefined;
  const { spans } = log;
  const file = await open(log.path).catch(() => undefined);
  try {
    if (!file) return undefined;
    // A trim has come between, so the file that is open may be the old one.
    if (spans !== log.spans) return await reading(terminal, slice, { from, to }, signal, use);
    const isGone =
      spans.length > 1 && first.offset >= (spans[0]?.end ?? 0) && first.offset < (spans.at(-1)?.start ?? 0);
    const start = isGone ? (spans.at(-1)?.at ?? 0) : log.offsetInFile(first.offset);
    const whole: Source = {
      bytes: Math.max(0, log.offsetInFile(slice.to.offset) - start),
      async read(into, offset) {
        signal.throwIfAborted();
        return (await file.read(into, 0, into.length, start + offset)).bytesRead;
      },
    };
    const firstLine = lineNumber(terminal, first);
    return await use(await linesOf(whole, from - firstLine, to - firstLine + 1), Math.max(from, firstLine));
  } finally {
    await file?.close();
  }
}
