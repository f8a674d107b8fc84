// Finds visible text on an emulator's screen.
import type { IBufferLine } from "@xterm/headless";
import type { Cell } from "../protocol/types.js";
import type { Emulator } from "./emulator.js";

/** Where a text starts, and how many columns it takes. */
export interface TextMatch extends Cell {
  width: number;
}

/** Finds each occurrence of the text within a row. An accent matches whether or not it is a character of its own. */
export function findText({ terminal }: Emulator, text: string): TextMatch[] {
  const { active } = terminal.buffer;
  const wanted = text.normalize("NFC");
  const cell = active.getNullCell();
  const matches: TextMatch[] = [];
  for (let row = 0; row < terminal.rows; row++) {
    const line = active.getLine(row) as IBufferLine;
    let shown = "";
    /** The column of each code unit of `shown`. */
    const cols: number[] = [];
    for (let col = 0; col < terminal.cols && line.getCell(col, cell); col += Math.max(1, cell.getWidth())) {
      shown += (!cell.isInvisible() && cell.getChars().normalize("NFC")) || " ";
      while (cols.length < shown.length) cols.push(col);
    }
    for (let at = shown.indexOf(wanted); at >= 0; at = shown.indexOf(wanted, at + wanted.length)) {
      const col = cols[at] as number;
      matches.push({ row, col, width: Math.max(1, (cols[at + wanted.length] ?? terminal.cols) - col) });
    }
  }
  return matches;
}
