import { isAscii } from "node:buffer";
import { open } from "node:fs/promises";
import { KiB } from "../protocol/limits.js";
import type { Pattern } from "../protocol/requests.js";
import type { LogLine, LogLines } from "../protocol/types.js";
import { startsCharacter } from "../store/log-file.js";
import type { Cancellation } from "./call.js";
import { bounded, compile, type Matcher } from "./patterns.js";

const BLOCK_BYTES = 512 * KiB;
/** Of a longer line, a search shows the part around the match. */
const SHOWN_CHARS = 500;

export interface Query {
  pattern?: Pattern;
  from?: number;
  to?: number;
}

/** The lines of a log that are in a range and match a pattern. It holds one block at a time. */
export async function searchLog(
  path: string,
  query: Query,
  budget: number,
  signal: Cancellation,
): Promise<Omit<LogLines, "log">> {
  const { pattern, from = 1, to = Number.POSITIVE_INFINITY } = query;
  const multiline =
    pattern?.flags === undefined ? pattern : { ...pattern, flags: `${pattern.flags.replace("m", "")}m` };
  const matcher = multiline && compile(multiline);
  const lines: LogLine[] = [];
  let [number, more, room, lastSelected] = [1, 0, budget, 0];

  for await (const block of blocksOf(path)) {
    const first = number;
    const { selected, count } = bounded(pattern ? [pattern] : [], () =>
      select(block, matcher, from - first, to - first),
    );
    for (const { index, start, end, at } of selected) {
      // A line longer than a block comes in pieces.
      if (first + index === lastSelected) continue;
      lastSelected = first + index;
      const width = matcher ? SHOWN_CHARS : Math.max(SHOWN_CHARS, room);
      if (lines.length > 0 && (more > 0 || Math.min(end - start, width) > room)) more++;
      else {
        lines.push({ number: lastSelected, text: around(block.slice(start, end), at - start, width) });
        room -= Math.min(end - start, width) + 8;
      }
    }
    number += count;
    if (number > to || signal.aborted) break;
  }
  return { lines, more };
}

/** Each ends at a line end, unless a whole block has none. */
async function* blocksOf(path: string): AsyncGenerator<string> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(2 * BLOCK_BYTES);
  try {
    for (let rest = 0, over = false; !over; ) {
      const { bytesRead } = await file.read(buffer, rest, BLOCK_BYTES);
      const data = buffer.subarray(0, rest + bytesRead);
      over = bytesRead === 0;
      const block = over ? data : data.subarray(0, blockEnd(data));
      // Copying is several times as quick as decoding.
      yield block.toString(isAscii(block) ? "latin1" : "utf8");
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

interface Selected {
  index: number;
  start: number;
  end: number;
  at: number;
}

/** The pattern runs over the whole block, which is far quicker than once a line, and each hit is checked on its line. */
function select(
  block: string,
  matcher: Matcher | undefined,
  first: number,
  last: number,
): { selected: Selected[]; count: number } {
  const selected: Selected[] = [];
  let index = 0;
  let hit = -1;
  for (let start = 0; start < block.length; index++) {
    const lineEnd = block.indexOf("\n", start);
    const end = lineEnd < 0 ? block.length : lineEnd;
    if (index >= first && index <= last) {
      if (hit < start) hit = matcher ? (matcher(block, start)?.at ?? Number.POSITIVE_INFINITY) : start;
      const found = hit <= end && (matcher ? matcher(block.slice(start, end), 0) : { at: 0 });
      if (found) selected.push({ index, start, end, at: start + found.at });
    }
    if (lineEnd < 0) break;
    start = end + 1;
  }
  return { selected, count: index };
}

function around(line: string, at: number, width: number): string {
  if (line.length <= width) return line;
  const start = Math.max(0, Math.min(at - width / 5, line.length - width));
  const part = line.slice(start, start + width).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${part}${start + width < line.length ? `… [a line of ${line.length} characters]` : ""}`;
}
