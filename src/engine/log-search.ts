import { isAscii } from "node:buffer";
import { open } from "node:fs/promises";
import { KiB } from "../protocol/limits.js";
import type { Pattern } from "../protocol/requests.js";
import type { LogLine, LogLines } from "../protocol/types.js";
import type { Position } from "../screen/transcript.js";
import { type LogFile, startsCharacter } from "../store/log-file.js";
import type { Cancellation } from "./call.js";
import { bounded, compile, type Matcher } from "./patterns.js";

const BLOCK_BYTES = 512 * KiB;
/** A much longer string would get memory of its own from the system, which costs more than searching it. */
const PART_BYTES = 32 * KiB;
/** Of a longer line, a search shows the part around the match. */
const SHOWN_CHARS = 500;

export interface Query {
  pattern?: Pattern;
  from?: number;
  to?: number;
  part?: Part;
}

/** The bytes of the file to search, and the number of the line on which they begin. */
interface Part {
  start: number;
  end: number;
  firstLine: number;
}

const WHOLE: Part = { start: 0, end: Number.POSITIVE_INFINITY, firstLine: 1 };

/** By bytes and not by lines, since a trimmed file has fewer lines before it than the log had. */
export function partOf(log: LogFile, from: Position, to: Position): Part {
  const { spans } = log.state;
  const inFile = (offset: number): number => {
    const span = spans.findLast(({ start }) => start <= offset);
    return span ? span.at + Math.min(offset, span.end) - span.start : 0;
  };
  return { start: inFile(from.offset), end: inFile(to.offset), firstLine: from.line + 1 };
}

/** The lines of a log that are in a range and match a pattern. It holds one block at a time. */
export async function searchLog(
  path: string,
  query: Query,
  budget: number,
  signal: Cancellation,
): Promise<Omit<LogLines, "log">> {
  const { pattern, from = 1, to = Number.POSITIVE_INFINITY, part = WHOLE } = query;
  const multiline =
    pattern?.flags === undefined ? pattern : { ...pattern, flags: `${pattern.flags.replace("m", "")}m` };
  const matcher = multiline && compile(multiline);
  const lines: LogLine[] = [];
  let [number, more, room, lastSelected] = [part.firstLine, 0, budget, 0];

  for await (const block of blocksOf(path, part)) {
    const first = number;
    const { selected, count } = bounded(pattern ? [pattern] : [], () =>
      select(block, matcher, from - first, to - first),
    );
    for (const { index, line, at } of selected) {
      // A line longer than a block comes in pieces.
      if (first + index === lastSelected) continue;
      lastSelected = first + index;
      const width = matcher ? SHOWN_CHARS : Math.max(SHOWN_CHARS, room);
      if (lines.length > 0 && (more > 0 || Math.min(line.length, width) > room)) more++;
      else {
        lines.push({ number: lastSelected, text: around(line, at, width) });
        room -= Math.min(line.length, width) + 8;
      }
    }
    number += count;
    if (number > to || signal.aborted) break;
  }
  return { lines, more };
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
  index: number;
  line: string;
  at: number;
}

/** The pattern runs over a whole part, which is far quicker than once a line, and each hit is checked on its line. */
function select(
  block: string[],
  matcher: Matcher | undefined,
  first: number,
  last: number,
): { selected: Selected[]; count: number } {
  const selected: Selected[] = [];
  let index = 0;
  for (const part of block) {
    for (let start = 0, hit = -1; start < part.length; index++) {
      const lineEnd = part.indexOf("\n", start);
      const end = lineEnd < 0 ? part.length : lineEnd;
      if (index >= first && index <= last) {
        if (hit < start) hit = matcher ? (matcher(part, start)?.at ?? part.length + 1) : start;
        if (hit <= end) {
          const line = part.slice(start, end);
          const at = matcher ? matcher(line, 0)?.at : 0;
          if (at !== undefined) selected.push({ index, line, at });
        }
      }
      if (lineEnd < 0) break;
      start = end + 1;
    }
  }
  return { selected, count: index };
}

function around(line: string, at: number, width: number): string {
  if (line.length <= width) return line;
  const start = Math.max(0, Math.min(at - width / 5, line.length - width));
  const part = line.slice(start, start + width).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${part}${start + width < line.length ? `… [a line of ${line.length} characters]` : ""}`;
}
