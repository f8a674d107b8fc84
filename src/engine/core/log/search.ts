import { isAscii } from "node:buffer";
import { open } from "node:fs/promises";
import { KiB } from "../../../protocol/limits.js";
import type { Pattern } from "../../../protocol/requests.js";
import type { LineRange, LogLine, LogLines } from "../../../protocol/types.js";
import { startsCharacter } from "../../../store/log-file.js";
import { bounded, compile, type Matcher } from "../patterns.js";
import type { LogSlice } from "./excerpt.js";
import { type Logged, lineNumber } from "./line-numbers.js";

/** The text of a larger block would outlive the young generation, and pile up until a full collection. */
const BLOCK_BYTES = 256 * KiB;
/** A much longer string would get memory of its own from the system, which costs more than searching it. */
const PART_BYTES = 32 * KiB;
/** Of a longer line, a search shows the part around the match. */
const SHOWN_CHARS = 500;

export interface Query {
  pattern?: Pattern;
  from?: number;
  to?: number;
  /** How many lines before and after each match. */
  context?: number;
  /** Only this many of the last that are selected. */
  tail?: number;
  part?: Part;
  only?: Set<number>;
}

/** The bytes of the file to search, and the number of the line on which they begin. */
interface Part {
  start: number;
  end: number;
  firstLine: number;
}

const WHOLE: Part = { start: 0, end: Number.POSITIVE_INFINITY, firstLine: 1 };

export function partOf(terminal: Logged, { from, to }: LogSlice): Part {
  const { log } = terminal;
  // The start of a command may be in a part of the log that is gone.
  const start = log.spans.some((span) => span.start <= from.offset && from.offset <= span.end)
    ? from.offset
    : (log.spans.at(-1)?.start ?? 0);
  const end = log.offsetInFile(Math.max(start, to.offset));
  return { start: log.offsetInFile(start), end, firstLine: lineNumber(terminal, from) };
}

type Page = Pick<LogLines, "lines" | "more">;

/** What a line costs of the budget, with its number. */
const sizeOf = ({ text }: LogLine): number => text.length + 8;

/** The lines of a log that are in a range and match a pattern. It holds one block at a time. */
export async function searchLog(path: string, query: Query, budget: number, signal: AbortSignal): Promise<Page> {
  const { pattern, tail, context = 0 } = query;
  const width = pattern ? SHOWN_CHARS : Math.max(SHOWN_CHARS, budget);
  const page = await (tail === undefined ? firstThatFit : lastThatFit)(
    selectIn(path, query, width, signal),
    budget,
    width,
    tail,
  );
  if (!pattern || context === 0 || page.lines.length === 0) return page;

  const matches = new Map(page.lines.map((line) => [line.number, line]));
  const wanted = new Set(page.lines.flatMap(({ number }) => numbersAround(number, context)));
  const range = { from: (page.lines[0]?.number ?? 0) - context, to: (page.lines.at(-1)?.number ?? 0) + context };
  const near = new Map<number, LogLine>();
  for await (const selected of selectIn(path, { ...range, part: query.part, only: wanted }, SHOWN_CHARS, signal))
    for (const each of selected)
      near.set(each.number, matches.get(each.number) ?? { ...shown(each, SHOWN_CHARS), context: true });

  // Each match comes with all of its neighbours, or waits for the next page.
  const chosen = new Set<LogLine>();
  let [room, taken] = [budget, 0];
  for (const { number } of tail === undefined ? page.lines : page.lines.toReversed()) {
    const group = numbersAround(number, context).flatMap((each) => near.get(each) ?? []);
    room -= group.reduce((sum, line) => sum + (chosen.has(line) ? 0 : sizeOf(line)), 0);
    if (room < 0 && taken > 0) break;
    for (const line of group) chosen.add(line);
    taken++;
  }
  const lines = [...chosen].sort((a, b) => a.number - b.number);
  return { lines, more: page.more + page.lines.length - lines.filter((line) => !line.context).length };
}

/** The same for the rows of a screen. */
export function searchRows(screen: string, pattern: Pattern, context = 0): LogLine[] {
  const rows = screen.split("\n");
  const matcher = compile(pattern);
  const matches = bounded([pattern], () => rows.map((row) => matcher(row, 0) !== undefined));
  return rows.flatMap((text, row): LogLine[] => {
    if (matches[row]) return [{ number: row + 1, text }];
    return numbersAround(row, context).some((near) => matches[near]) ? [{ number: row + 1, text, context: true }] : [];
  });
}

const numbersAround = (number: number, reach: number): number[] =>
  Array.from({ length: 2 * reach + 1 }, (_, index) => number - reach + index);

async function firstThatFit(blocks: AsyncIterable<Selected[]>, budget: number, width: number): Promise<Page> {
  const page: Page = { lines: [], more: 0 };
  let room = budget;
  for await (const selected of blocks) {
    for (const each of selected) {
      if (page.more > 0 || (page.lines.length > 0 && Math.min(each.line.length, width) > room)) page.more++;
      else room -= sizeOf(page.lines[page.lines.push(shown(each, width)) - 1] as LogLine);
    }
  }
  return page;
}

async function lastThatFit(blocks: AsyncIterable<Selected[]>, budget: number, width: number, count = 1): Promise<Page> {
  let [lines, all]: [LogLine[], number] = [[], 0];
  for await (const selected of blocks) {
    all += selected.length;
    lines = [...lines, ...selected.slice(-Math.min(count, budget)).map((each) => shown(each, width))].slice(-count);
    let size = lines.reduce((sum, line) => sum + sizeOf(line), 0);
    let dropped = 0;
    while (size > budget && dropped < lines.length - 1) size -= sizeOf(lines[dropped++] as LogLine);
    lines = lines.slice(dropped);
  }
  return { lines, more: Math.min(count, all) - lines.length };
}

/** The selected lines of each block. A line that is longer than a block comes in pieces, which are joined up to `width`. */
async function* selectIn(path: string, query: Query, width: number, signal: AbortSignal): AsyncGenerator<Selected[]> {
  const { pattern, from = 1, to = Number.POSITIVE_INFINITY, part = WHOLE, only } = query;
  const multiline =
    pattern?.flags === undefined ? pattern : { ...pattern, flags: `${pattern.flags.replace("m", "")}m` };
  const matcher = multiline && compile(multiline);
  let number = part.firstLine;
  let open: Selected | undefined;
  for await (const block of blocksOf(path, part)) {
    const first = number;
    const { selected, next } = bounded(pattern ? [pattern] : [], () =>
      select(block, matcher, first, { from, to, only }),
    );
    if (open && selected[0]?.number === open.number) {
      const { line } = selected.shift() as Selected;
      open.length += line.length;
      if (!matcher && open.line.length < width) open.line += line;
    }
    if (open) selected.unshift(open);
    open = selected.at(-1)?.number === next ? selected.pop() : undefined;
    yield selected;
    number = next;
    if (number > to || signal.aborted) break;
  }
  if (open) yield [open];
}

/** Each ends at a line end, unless a whole block has none. */
async function* blocksOf(path: string, { start, end }: Part): AsyncGenerator<string[]> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(2 * BLOCK_BYTES);
  try {
    for (let at = start, rest = 0, over = false; !over; ) {
      const { bytesRead } = await file.read(buffer, rest, Math.min(BLOCK_BYTES, end - at), at);
      at += bytesRead;
      const data = buffer.subarray(0, rest + bytesRead);
      over = bytesRead === 0;
      const block = over ? data : data.subarray(0, blockEnd(data));
      yield partsOf(block);
      rest = data.copy(buffer, 0, block.length);
    }
  } finally {
    await file.close();
  }
}

/** Leaves at most a block, and never half a character. */
function blockEnd(data: Buffer): number {
  const lineEnd = data.lastIndexOf(10) + 1;
  if (lineEnd > 0 || data.length <= BLOCK_BYTES) return lineEnd;
  return data.length - 4 + Math.max(0, data.subarray(-4).findLastIndex(startsCharacter));
}

/** Its text, cut at line ends. */
function partsOf(block: Buffer): string[] {
  // Copying is several times as quick as decoding.
  const encoding = isAscii(block) ? "latin1" : "utf8";
  const parts: string[] = [];
  for (let start = 0; start < block.length; ) {
    const end = block.indexOf(10, start + PART_BYTES) + 1 || block.length;
    parts.push(block.toString(encoding, start, end));
    start = end;
  }
  return parts;
}

interface Selected {
  number: number;
  line: string;
  length: number;
  /** Where in it the match is. */
  at: number;
}

/** The pattern runs over a whole part, which is far quicker than once a line, and each hit is checked on its line. */
function select(
  block: string[],
  matcher: Matcher | undefined,
  first: number,
  { from, to, only }: LineRange & Pick<Query, "only">,
): { selected: Selected[]; next: number } {
  const selected: Selected[] = [];
  let number = first;
  for (const part of block) {
    for (let start = 0, hit = -1; start < part.length; number++) {
      const lineEnd = part.indexOf("\n", start);
      const end = lineEnd < 0 ? part.length : lineEnd;
      if (number >= from && number <= to && (!only || only.has(number))) {
        if (hit < start) hit = matcher ? (matcher(part, start)?.at ?? part.length + 1) : start;
        if (hit <= end) {
          const line = part.slice(start, end);
          const at = matcher ? matcher(line, 0)?.at : 0;
          if (at !== undefined) selected.push({ number, line, length: line.length, at });
        }
      }
      if (lineEnd < 0) break;
      start = end + 1;
    }
  }
  return { selected, next: number };
}

function shown({ number, line, length, at }: Selected, width: number): LogLine {
  if (length <= width) return { number, text: line };
  const start = Math.max(0, Math.min(at - width / 5, line.length - width));
  const part = line.slice(start, start + width).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  const text = `${start > 0 ? "…" : ""}${part}${start + width < length ? `… [a line of ${length} characters]` : ""}`;
  return { number, text, fullLength: length };
}
