// Reads an emulator's screen as text.
import type { IBuffer, IBufferCell, IBufferLine } from "@xterm/headless";
import type { ScreenView } from "../protocol/types.js";
import type { Emulator } from "./emulator.js";

/** A background behind this many rows of text is a panel, not a choice. */
const PANEL_ROWS = 3;

export type View = Omit<ScreenView, "revision" | "log">;

function linesOf(buffer: IBuffer): IBufferLine[] {
  return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row) as IBufferLine);
}

export function textOf({ terminal }: Emulator): string {
  const rows = linesOf(terminal.buffer.active).map((line) => line.translateToString(true, 0, terminal.cols).trimEnd());
  return rows.join("\n").trimEnd();
}

export function textBeforeCursor({ terminal }: Emulator): string {
  const { active } = terminal.buffer;
  return active.getLine(active.cursorY)?.translateToString(false, 0, active.cursorX) ?? "";
}

export function viewOf(emulator: Emulator): View {
  const { cols, rows, buffer } = emulator.terminal;
  const { cursorY: row, cursorX: col } = buffer.active;
  const view: View = { screen: textOf(emulator), highlighted: highlightedRows(buffer.active), cols, rows };
  if (emulator.cursorHidden) return view;
  return { ...view, cursor: { row, col: Math.min(col, cols - 1) }, suggestion: suggestionOf(buffer.active) };
}

/** Rows with text in reverse video or on a background other than the usual one. */
function highlightedRows(buffer: IBuffer): number[] {
  const cell = buffer.getNullCell();
  const rowsWith = new Map<number, number>();
  const styles = linesOf(buffer).map((line) => {
    const found = new Set<number>();
    for (let col = 0; line.getCell(col, cell); col++) {
      if (cell.getCode() > 0x20)
        found.add((cell.isBgDefault() ? 0 : 2 * cell.getBgColor() + 2) + (cell.isInverse() ? 1 : 0));
    }
    for (const style of found) rowsWith.set(style, (rowsWith.get(style) ?? 0) + 1);
    return [...found];
  });
  const [commonest, count] = [...rowsWith].sort((a, b) => b[1] - a[1])[0] ?? [0, 0];
  const usual = count >= PANEL_ROWS ? commonest : 0;
  return styles.flatMap((found, row) => (found.some((style) => style !== 0 && style !== usual) ? [row] : []));
}

function suggestionOf(buffer: IBuffer): string | undefined {
  const line = buffer.getLine(buffer.cursorY) as IBufferLine;
  const cell = buffer.getNullCell();
  let end = buffer.cursorX;
  while (line.getCell(end, cell) && isFaint(cell)) end++;
  // Faint text on both sides of the cursor is just text, such as a comment in an editor.
  const continues =
    buffer.cursorX > 0 && line.getCell(buffer.cursorX - 1, cell) && isFaint(cell) && cell.getCode() > 0x20;
  return (!continues && line.translateToString(true, buffer.cursorX, end).trimEnd()) || undefined;
}

function isFaint(cell: IBufferCell): boolean {
  const colour = cell.getFgColor();
  if (cell.isDim()) return true;
  if (cell.isFgRGB()) return colour % 0x010101 === 0 && colour < 0xb0b0b0;
  return cell.isFgPalette() && (colour === 8 || colour === 59 || colour === 102 || (colour >= 236 && colour <= 248));
}
