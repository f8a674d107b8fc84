import type { IBufferCell, IBufferLine } from "@xterm/headless";
import type { Frame } from "../protocol/viewing.js";
import type { Emulator } from "./emulator.js";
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
  const { terminal } = emulator;
  const buffer = terminal.buffer.active;
  const cols = Math.min(terminal.cols, maxCols ?? terminal.cols);
  const height = Math.min(terminal.rows, maxRows ?? terminal.rows);
  const top = Math.max(0, buffer.cursorY + 1 - height);
  const rows = Array.from({ length: height }, (_, row) => paintedRow(emulator, top + row, cols));

  const col = Math.min(buffer.cursorX, terminal.cols - 1);
  const { shape: name = "", blinks } = emulator.cursorStyle;
  const shape = SHAPES.includes(name) ? 2 * SHAPES.indexOf(name) + (blinks ? 1 : 2) : 0;
  const shows = !emulator.cursorHidden && col < cols;
  return { rows, cursor: shows ? { row: buffer.cursorY - top, col, shape } : undefined, modes: inputModes(emulator) };
}

interface CachedRow {
  /** The row's memory as it is now, and as it was when `text` was painted. */
  live: Uint8Array;
  copy: Buffer;
  cols: number;
  text: string;
}

const rowCache = new WeakMap<ArrayBufferView, CachedRow>();

/**
 * A key changes only one row, so the others come from a cache. On a full screen of 120 by 40 cells, that takes a key's
 * echo through `attach` from 3.3 to 2.3 ms.
 */
function paintedRow(emulator: Emulator, row: number, cols: number): string {
  const memory = emulator.rowMemory(row);
  const cached = memory && rowCache.get(memory);
  if (cached?.cols === cols && cached.copy.equals(cached.live)) return cached.text;
  const buffer = emulator.terminal.buffer.active;
  const text = styledRow(buffer.getLine(row) as IBufferLine, buffer.getNullCell(), cols);
  if (memory) {
    const live = new Uint8Array(memory.buffer, memory.byteOffset, memory.byteLength);
    rowCache.set(memory, { live, copy: Buffer.from(live), cols, text });
  }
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
