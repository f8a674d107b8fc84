// Reads chosen lines again, now with all that is known of them.
import type { BlockReader } from "./blocks.js";
import { Shape, withoutTimestamp } from "./shape.js";
import type { ShapeCount, Statistics } from "./statistics.js";
import { isPass, type Severity, severityOf } from "./trouble.js";

/** No more of a line is ever shown. */
const KEPT_BYTES = 4096;
/** A line whose like occurs this often is routine, unless it is trouble. */
export const COMMON = 5;

export interface Line {
  /** From 0. */
  index: number;
  text: string;
  /** How many bytes of it follow `text`. */
  cutBytes: number;
  /** The text without a timestamp at its start. */
  body: string;
  severity: Severity;
  /** How many lines are like it. */
  commonness: number;
  firstWord: number;
  outline: number;
  shape: ShapeCount | undefined;
}

export const isCommon = ({ commonness, body }: Line): boolean => commonness >= COMMON || isPass(body);

export const isBlank = ({ body }: Line): boolean => body.trim() === "";

/** It looks like part of what the line before it began: a stack's frame, quoted source, or a diff. */
export const continues = ({ body }: Line): boolean =>
  /^(\s|[-+>|│^]|\d+ *[|│:]|[A-Z] {2}|#\d)/.test(body) && !isPass(body);

/** `wanted` is sorted. `whole`: no line is cut, for output that is known to be small. */
export async function readLines(
  reader: BlockReader,
  statistics: Statistics,
  wanted: number[],
  whole = false,
): Promise<Line[]> {
  const lines: Line[] = [];
  const shape = new Shape();
  for (const [number, block] of statistics.blocks.entries()) {
    const blockEnd = statistics.blocks[number + 1]?.line ?? statistics.lines;
    const isWanted = (): boolean => (wanted[lines.length] ?? blockEnd) < blockEnd;
    if (!isWanted()) continue;
    const { data, cutBytes } = await reader.read(block.offset);
    for (let index = block.line, start = 0; isWanted(); index++) {
      const end = data.indexOf(10, start);
      // A running program has redrawn the end of its output since the first pass.
      if (end < 0) return lines;
      if (index === wanted[lines.length]) {
        shape.scan(data, start);
        const kept = whole ? end : Math.min(end, start + KEPT_BYTES);
        const text = data.toString("utf8", start, kept);
        const body = withoutTimestamp(text);
        lines.push({
          index,
          text,
          cutBytes: end - kept + cutBytes,
          body,
          severity: severityOf(body),
          commonness: statistics.commonness(shape),
          firstWord: shape.firstWord,
          outline: shape.outline,
          shape: statistics.find(shape),
        });
      }
      start = end + 1;
    }
  }
  return lines;
}
