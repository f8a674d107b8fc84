import type { IBufferCell, IBufferLine } from "@xterm/headless";
import type { Frame } from "../protocol/viewing.js";
import type { CoreLine, Emulator } from "./emulator.js";
import { inputModes, RESET, styleOf } from "./paint.js";

const SHAPES = ["block", "underline", "bar"];

/**
 * The screen for a viewer of this size, which keeps the cursor's row in view. It is made from the cells alone, so no
 * sequence that a program wrote can reach a person's terminal.
 */
export function frameOf(
  emulator: Emulator,
  maxCols?: number,
  maxRows?: number,
): Pick<Frame, "rows" | "cursor" | "modes"> {
  const { terminal, core } = emulator;
  const buffer = terminal.buffer.active;
  const cols = Math.min(terminal.cols, maxCols ?? terminal.cols);
  const height = Math.min(terminal.rows, maxRows ?? terminal.rows);
  const top = Math.max(0, buffer.cursorY + 1 - height);
  const rows = Array.from({ length: height }, (_, row) => paintedRow(emulator, top + row, cols));

  const col = Math.min(buffer.cursorX, terminal.cols - 1);
  const { cursorStyle = "", cursorBlink } = core.coreService.decPrivateModes;
  const shape = SHAPES.includes(cursorStyle) ? 2 * SHAPES.indexOf(cursorStyle) + (cursorBlink ? 1 : 2) : 0;
  const shows = !core.coreService.isCursorHidden && col < cols;
  return { rows, cursor: shows ? { row: buffer.cursorY - top, col, shape } : undefined, modes: inputModes(emulator) };
}

interface Painted {
  data: Uint32Array;
  /** The bytes of `data`, as they are and as they were. */
  live: Uint8Array;
  copy: Buffer;
  cols: number;
  text: string;
}

const painted = new WeakMap<CoreLine, Painted>();

/** A key changes one row, and painting them all would take longer than the rest of its echo. */
function paintedRow({ terminal, core }: Emulator, row: number, cols: number): string {
  const line = core.buffers.active.lines.get(row);
  const known = painted.get(line);
  if (known?.data === line._data && known.cols === cols && known.copy.equals(known.live)) return known.text;
  const buffer = terminal.buffer.active;
  const text = styledRow(buffer.getLine(row) as IBufferLine, buffer.getNullCell(), cols);
  const data = line._data;
  const live = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  // A mark can be added to a character that has some without any change to the numbers.
  if (Object.keys(line._combined).length > 0) painted.delete(line);
  else painted.set(line, { data, live, copy: Buffer.from(live), cols, text });
  return text;
}

function styledRow(line: IBufferLine, cell: IBufferCell, cols: number): string {
  let [text, style, blanks] = ["", RESET, 0];
  for (let col = 0; col < cols && line.getCell(col, cell); col += Math.max(1, cell.getWidth())) {
    const next = styleOf(cell);
    const fits = cell.getWidth() > 0 && col + cell.getWidth() <= cols;
    const chars = (fits && cell.getChars()) || " ";
    if (chars === " " && next === RESET && style === RESET) {
      blanks++;
      continue;
    }
    text += (blanks > 0 ? " ".repeat(blanks) : "") + (next === style ? "" : next) + chars;
    blanks = 0;
    style = next;
  }
  return style === RESET ? text : text + RESET;
}
