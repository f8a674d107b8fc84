// Finds the frames of a progress bar that leave no trace. A frame is what lies between two carriage returns.
import { widthOf } from "./line.js";
import { codePointAt, colourEnd, isC1, utf8Length } from "./plain-text.js";

const [CR, ESC] = [13, 0x1b];
/** A frame that erases covers its whole row, whatever its width. Erasing all of a row also unwraps it. */
const [ERASES_REST, ERASES_ROW] = [-1, -2];

interface Frame {
  /** The columns that it covers, or how it erases. */
  extent: number;
  end: number;
}

/**
 * Of the frames from `at` on that cover the same columns, all but the first and the last can go: the first deals with
 * what was there before, and the last covers the rest. Returns where those begin and end.
 */
export function overwrittenFrames(data: Buffer, at: number, cols: number): [from: number, to: number] | undefined {
  const first = frameAt(data, at, cols);
  if (!first) return undefined;
  let last = first.end;
  for (let next = first.end, frame = frameAt(data, next, cols); frame?.extent === first.extent; ) {
    last = next;
    next = frame.end;
    frame = frameAt(data, next, cols);
  }
  return last > first.end ? [first.end, last] : undefined;
}

/** The frame after the carriage return at `start`, if it is complete, fits a row, and only prints and erases. */
function frameAt(data: Buffer, start: number, cols: number): Frame | undefined {
  let width = 0;
  let erases = 0;
  for (let at = start + 1; at < data.length && width <= cols; ) {
    const byte = data[at] as number;
    if (byte >= 0x20 && byte < 0x7f) {
      const from = at;
      while (++at < data.length && (data[at] as number) >= 0x20 && (data[at] as number) < 0x7f);
      width += at - from;
    } else if (byte === CR) {
      return { extent: erases || width, end: at };
    } else if (byte === ESC) {
      const erasure = erasureEnd(data, at, width === 0);
      if (erasure > 0) erases ||= width === 0 ? ERASES_ROW : ERASES_REST;
      at = erasure || colourEnd(data, at);
      if (at === 0) break;
    } else {
      const length = utf8Length(data, at);
      const columns = length > 0 && !isC1(data, at) ? widthOf(codePointAt(data, at, length)) : 0;
      if (columns === 0) break;
      width += columns;
      at += length;
    }
  }
  return undefined;
}

/** The end of a sequence at `at` that erases from the cursor to the end of the row, or 0. */
function erasureEnd(data: Buffer, at: number, inFirstColumn: boolean): number {
  const mode = data[at + 2];
  const final = mode === 0x30 || (mode === 0x32 && inFirstColumn) ? at + 3 : at + 2;
  return data[at + 1] === 0x5b && data[final] === 0x4b ? final + 1 : 0;
}
