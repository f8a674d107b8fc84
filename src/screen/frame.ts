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
  const { terminal, core } = emulator;
  const buffer = terminal.buffer.active;
  const cols = Math.min(terminal.cols, maxCols ?? terminal.cols);
  const height = Math.min(terminal.rows, maxRows ?? terminal.rows);
  const top = Math.max(0, buffer.cursorY + 1 - height);
  const cell = buffer.getNullCell();
  const rows = Array.from({ length: height }, (_, row) =>
    paintedRow(buffer.getLine(top + row) as IBufferLine, cell, cols),
  );

  const col = Math.min(buffer.cursorX, terminal.cols - 1);
  const { cursorStyle = "", cursorBlink } = core.coreService.decPrivateModes;
  const shape = SHAPES.includes(cursorStyle) ? 2 * SHAPES.indexOf(cursorStyle) + (cursorBlink ? 1 : 2) : 0;
  const shows = !core.coreService.isCursorHidden && col < cols;
  return { rows, cursor: shows ? { row: buffer.cursorY - top, col, shape } : undefined, modes: inputModes(emulator) };
}

/** xterm's own storage of a row: three numbers a cell, and apart from them any text with combining marks. */
interface CoreLine {
  _data: Uint32Array;
  _combined: object;
}

const painted = new WeakMap<CoreLine, { cells: Buffer; cols: number; text: string }>();

/** A key changes one row, and painting them all would take longer than the rest of its echo. */
function paintedRow(line: IBufferLine, cell: IBufferCell, cols: number): string {
  const core = (line as unknown as { _line: CoreLine })._line;
  const known = painted.get(core);
  const cells = new Uint8Array(core._data.buffer, core._data.byteOffset, core._data.byteLength);
  if (known?.cols === cols && known.cells.equals(cells) && Object.keys(core._combined).length === 0) return known.text;
  const text = styledRow(line, cell, cols);
  painted.set(core, { cells: Buffer.from(cells), cols, text });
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
