// Callers number lines as the log's file has them. Once a log has lost its middle, that is not how the program wrote them.
import { MiB } from "../../../protocol/limits.js";
import { countLines, type Position } from "../../../screen/transcript.js";
import type { LogFile } from "../../../store/log-file.js";

export interface Logged {
  log: LogFile;
  end: Position;
}

/** For each log: where its last unbroken span begins, and by how many lines that has moved up in the file. */
const shifts = new WeakMap<LogFile, { start: number; firstLine: number; shift: number }>();

/** Of the line that a position is on, from 1. A position in a part that is gone gives the line after that part. */
export function lineNumber({ log, end }: Logged, { offset, line }: Position): number {
  const { spans } = log;
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last || first === last || (offset <= first.end && first.end > 0)) return line + 1;
  let known = shifts.get(log);
  if (known?.start !== last.start) {
    const before = linesIn(log, 0, last.start);
    known = {
      start: last.start,
      firstLine: before + 1,
      shift: end.line - linesIn(log, last.start, end.offset) - before,
    };
    shifts.set(log, known);
  }
  return offset < last.start ? known.firstLine : line + 1 - known.shift;
}

function linesIn(log: LogFile, from: number, to: number): number {
  const [start, end] = [from === 0 ? 0 : log.offsetInFile(from), log.offsetInFile(to)];
  const buffer = Buffer.allocUnsafe(MiB);
  let lines = 0;
  for (let at = start; at < end; at += MiB) lines += countLines(log.readFile(at, Math.min(MiB, end - at), buffer));
  return lines;
}
