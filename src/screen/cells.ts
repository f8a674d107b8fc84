// Reads an emulator's screen as cells with their colours.
import type { IBufferCell, IBufferLine } from "@xterm/headless";
import { hexColour, PALETTE, THEME } from "../protocol/palette.js";
import type { CellStyle, StyledScreen } from "../protocol/requests.js";
import type { Emulator } from "./emulator.js";

export function cellsOf({ terminal }: Emulator): StyledScreen {
  const { active } = terminal.buffer;
  const cell = active.getNullCell();
  const looks: CellStyle[] = [];
  const known = new Map<string, number>();
  const lines = Array.from({ length: terminal.rows }, (_, row) => {
    const line = active.getLine(row) as IBufferLine;
    const styled: StyledScreen["lines"][number] = { chars: [], looks: [] };
    for (let col = 0; col < terminal.cols && line.getCell(col, cell); col++) {
      const style = cellStyle(cell);
      const key = style.join();
      if (!known.has(key)) known.set(key, looks.push(style) - 1);
      styled.looks.push(known.get(key) as number);
      styled.chars.push(cell.getWidth() === 0 ? "" : (!cell.isInvisible() && cell.getChars()) || " ");
    }
    return styled;
  });
  return { looks, lines };
}

function cellStyle(cell: IBufferCell): CellStyle {
  const text = cell.isFgDefault() ? THEME.foreground : colour(cell.getFgColor(), cell.isFgRGB());
  const background = cell.isBgDefault() ? THEME.background : colour(cell.getBgColor(), cell.isBgRGB());
  let marks = (cell.isBold() ? "b" : "") + (cell.isItalic() ? "i" : "") + (cell.isDim() ? "d" : "");
  marks += (cell.isUnderline() ? "u" : "") + (cell.isStrikethrough() ? "s" : "") + (cell.isOverline() ? "o" : "");
  return cell.isInverse() ? [background, text, marks] : [text, background, marks];
}

function colour(value: number, rgb: boolean): string {
  return rgb ? hexColour(value) : (PALETTE[value] as string);
}
