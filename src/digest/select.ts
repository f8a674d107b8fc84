// Chooses the lines of an output that is over its budget.
import { CHARS_PER_TOKEN } from "../protocol/limits.js";
import type { BlockReader } from "./blocks.js";
import { isBlank, type Line, readLines } from "./lines.js";
import { GAP_CHARS, type Shown, show } from "./render.js";
import { findSeeds, linesAround, spreadScores } from "./scores.js";
import type { Statistics } from "./statistics.js";
import { SEVERITY } from "./trouble.js";

/** What a digest spends as a rule, and the least score that is worth it. */
const USUAL = {
  failed: { chars: 1150 * CHARS_PER_TOKEN, score: 0.12 },
  otherwise: { chars: 400 * CHARS_PER_TOKEN, score: 0.15 },
};
/** This many different errors are each shown, even past the usual size. */
const MAX_ERRORS = 25;
/** The errors' neighbours get at least this much for each character of the errors themselves. */
const CONTEXT_SHARE = 1;
/** And the errors themselves at most this share of the limit. */
const ERRORS_SHARE = 0.7;
/** Where a line is cut: one that is trouble, and one that is only near it. */
const LINE_CHARS = { trouble: 400, other: 200 };

export async function selectLines(
  reader: BlockReader,
  statistics: Statistics,
  failed: boolean,
  maxChars: number,
): Promise<Shown[]> {
  const seeds = findSeeds(statistics, failed);
  const read = await readLines(reader, statistics, linesAround(seeds, statistics.lines));
  const lines = new Map(read.map((line) => [line.index, line]));
  const scores = spreadScores(seeds, lines);
  const chosen = new Map<number, Shown>();
  // One gap stands for everything at first.
  let spent = GAP_CHARS;

  const take = (index: number, limit: number): void => {
    const line = lines.get(index);
    if (!line || chosen.has(index)) return;
    const width = line.severity >= SEVERITY.problem ? LINE_CHARS.trouble : LINE_CHARS.other;
    const shown = show(line, Math.min(width, maxChars / 3));
    const isClosed = (next: number): boolean => next < 0 || next >= statistics.lines || chosen.has(next);
    const gapsAdded = 1 - Number(isClosed(index - 1)) - Number(isClosed(index + 1));
    const cost = shown.text.length + 1 + gapsAdded * GAP_CHARS;
    if (spent + cost > limit) return;
    chosen.set(index, shown);
    spent += cost;
  };

  const usual = failed ? USUAL.failed : USUAL.otherwise;
  const errors = seeds.filter(({ distinctError, last }) => distinctError || last).slice(0, MAX_ERRORS);
  for (const { index } of errors) take(index, maxChars * ERRORS_SHARE);
  const limit = Math.min(maxChars, Math.max(usual.chars, spent * (1 + CONTEXT_SHARE)));
  for (const [index, score] of [...scores].sort((a, b) => b[1] - a[1])) {
    // Where the way to a line was too costly, the line is no use.
    const stranded =
      [index - 1, index + 1].some((next) => (scores.get(next) ?? 0) > score) &&
      !chosen.has(index - 1) &&
      !chosen.has(index + 1);
    if (score >= usual.score && !stranded) take(index, limit);
  }
  // A gap's mark may be longer than the line that it stands for.
  for (const index of [...chosen.keys()]) if (chosen.has(index + 2)) take(index + 1, Math.max(spent, limit));
  return withCounts(trimBlanks(chosen, lines), lines, maxChars - spent);
}

/** An empty line beside a gap says nothing. */
function trimBlanks(chosen: Map<number, Shown>, lines: Map<number, Line>): Shown[] {
  const isGap = (index: number): boolean => lines.has(index) && !chosen.has(index);
  const order = [...chosen.keys()].sort((a, b) => a - b);
  for (const index of [...order, ...order.toReversed()])
    if (isBlank(lines.get(index) as Line) && (isGap(index - 1) || isGap(index + 1))) chosen.delete(index);
  return order.flatMap((index) => chosen.get(index) ?? []);
}

/** Notes after a block how many more there are of its worst message, for as long as there is room. */
function withCounts(shown: Shown[], lines: Map<number, Line>, room: number): Shown[] {
  const NOTE_CHARS = 36;
  const messageAt = ({ index }: Shown): unknown => lines.get(index)?.shape?.message;
  const counted = new Set<unknown>();
  let [worst, left] = [undefined as Line | undefined, room];
  for (const [position, each] of shown.entries()) {
    const line = lines.get(each.index) as Line;
    const message = line.shape?.message;
    const more =
      message && !counted.has(message) && message.count > shown.filter((other) => messageAt(other) === message).length;
    if (more && line.severity > (worst?.severity ?? 0)) worst = line;
    if (shown[position + 1]?.index === each.index + 1 || !worst?.shape?.message) continue;
    if (left >= NOTE_CHARS) each.alike = worst.shape.message.count;
    counted.add(worst.shape.message);
    [worst, left] = [undefined, left - NOTE_CHARS];
  }
  return shown;
}
