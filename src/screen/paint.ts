// Turns an emulator's state back into output that reproduces it. xterm's serialize add-on is not used for this,
// because it drops the scroll region, the hidden cursor and the mouse encoding.
import type { IBuffer, IBufferCell, IBufferLine } from "@xterm/headless";
import type { BufferState, Charset, Emulator } from "./emulator.js";
import { widthOf } from "./line.js";

const CSI = "\x1b[";
export const RESET = `${CSI}0m`;
/** What puts each of the four character sets in use. */
const SHIFTS = ["", "\x0e", "\x1bn", "\x1bo"];
const MOUSE_MODES = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };
const MOUSE_ENCODINGS = { DEFAULT: 0, SGR: 1006, SGR_PIXELS: 1016, UTF8: 1005, URXVT: 1015 };

const moveTo = (row: number, col: number): string => `${CSI}${row + 1};${col + 1}H`;

/** Sets all of a cell's attributes, whatever was set before. */
export function styleOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return RESET;
  const flags = [cell.isBold(), cell.isDim(), cell.isItalic(), cell.isUnderline(), cell.isBlink(), 0];
  flags.push(cell.isInverse(), cell.isInvisible(), cell.isStrikethrough());
  const codes = flags.map((on, index) => (on ? `;${index + 1}` : "")).join("") + (cell.isOverline() ? ";53" : "");
  const foreground = cell.isFgDefault() ? "" : colour(30, cell.getFgColor(), cell.isFgRGB());
  return `${CSI}0${codes}${foreground}${cell.isBgDefault() ? "" : colour(40, cell.getBgColor(), cell.isBgRGB())}m`;
}

function colour(base: number, value: number, rgb: boolean): string {
  if (rgb) return `;${base + 8};2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}`;
  if (value >= 16) return `;${base + 8};5;${value}`;
  return `;${value < 8 ? base + value : base + 52 + value}`;
}

/** Draws a row over a blank one, from its first column. Begins and ends with no attributes set. */
function paintRow(line: IBufferLine, cell: IBufferCell, cols: number): string {
  let text = "";
  let style = RESET;
  let blanks = 0;
  const fill = (): string => (blanks > 0 && style !== RESET ? `${CSI}${blanks}X` : "");
  const skip = (): void => {
    if (blanks > 0) text += `${fill()}${CSI}${blanks}C`;
    blanks = 0;
  };
  for (let col = 0; col < cols && line.getCell(col, cell); col += Math.max(1, cell.getWidth())) {
    const next = styleOf(cell);
    const chars = col + cell.getWidth() > cols ? "" : cell.getChars();
    if (chars || next !== style) skip();
    // A sequence before a mark that has a cell of its own keeps it from joining the cell before.
    if (next !== style || widthOf(chars.codePointAt(0) ?? 0) === 0) text += next;
    style = next;
    if (chars) text += chars;
    else blanks++;
  }
  return text + fill() + (style === RESET ? "" : RESET);
}

/** The modes that change what keys, pastes and the mouse send, by their DEC private numbers. */
export function inputModes({ terminal: { modes }, mouseEncoding }: Emulator): number[] {
  const numbers = [modes.applicationCursorKeysMode && 1, modes.applicationKeypadMode && 66];
  numbers.push(modes.sendFocusMode && 1004, modes.bracketedPasteMode && 2004);
  numbers.push(MOUSE_MODES[modes.mouseTrackingMode], MOUSE_ENCODINGS[mouseEncoding]);
  return numbers.filter((number): number is number => Boolean(number));
}

/** Brings a new emulator of the same size to this one's state. */
export function snapshot(emulator: Emulator): string {
  const { terminal } = emulator;
  const { modes, cols } = terminal;
  const { active, normal } = terminal.buffer;
  let text = paintBuffer(normal, emulator.bufferState("normal"), cols);
  // The hidden screen's cursor decides which of its rows a resize keeps.
  const toAlternate = `${moveTo(normal.cursorY, normal.cursorX)}${CSI}?47h`;
  if (active.type === "alternate") text += toAlternate + paintBuffer(active, emulator.bufferState("alternate"), cols);

  if (modes.originMode) text += `${CSI}?6h`;
  const row = active.cursorY - (modes.originMode ? emulator.bufferState(active.type).scrollTop : 0);
  const last = cellBeforeCursor(active);
  // The cursor gets past the last column only by printing there.
  const reprint = moveTo(row, last.col) + last.style + last.chars;
  text += active.cursorX < cols ? moveTo(row, active.cursorX) : reprint;

  const on = [...inputModes(emulator), modes.reverseWraparoundMode && 45, modes.synchronizedOutputMode && 2026];
  const off = [!modes.wraparoundMode && 7, emulator.cursorHidden && 25];
  for (const mode of [...on, terminal.options.cursorBlink && 12]) if (mode) text += `${CSI}?${mode}h`;
  for (const mode of off) if (mode) text += `${CSI}?${mode}l`;
  if (modes.insertMode) text += `${CSI}4h`;
  text += `${CSI}20${terminal.options.convertEol ? "h" : "l"}`;

  const { designated, selected, inUse } = emulator.charsets;
  // Restoring the cursor changes the set in use without designating it.
  const charsets = Object.assign([...designated], { [selected]: inUse });
  for (const [index, slot] of [..."()*+"].entries()) if (charsets[index]) text += designate(slot, charsets[index]);
  text += SHIFTS[selected] + styleOf(emulator.attributes);
  if (!emulator.justPrinted) return text;
  // What comes next may be a combining mark or a repeat, and either needs its character just before it.
  return text + moveTo(row, last.col) + (modes.insertMode ? `${CSI}${active.cursorX - last.col}P` : "") + last.chars;
}

/** Of the old character sets only line drawing is still in use. */
function designate(slot: string, charset: Charset): string {
  return `\x1b${slot}${charset?.q === "─" ? "0" : "B"}`;
}

function paintBuffer(
  buffer: IBuffer,
  { scrollTop, scrollBottom, savedCursor, tabs }: BufferState,
  cols: number,
): string {
  const cell = buffer.getNullCell();
  const lines = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row) as IBufferLine);
  let text = "";
  // Only real wrapping marks a row as the continuation of the one above, which a resize needs to know.
  const wrapInto = (row: number): string =>
    `${moveTo(row - 1, cols - 1)}xx\b${CSI}X${moveTo(row - 1, cols - 1)}${CSI}X`;
  if (lines[0]?.isWrapped) text += `${wrapInto(1)}${lines.length > 1 ? `${CSI}M` : ""}`;
  for (const [row, line] of lines.entries()) if (row > 0 && line.isWrapped) text += wrapInto(row);
  for (const [row, line] of lines.entries()) {
    const painted = paintRow(line, cell, cols);
    if (painted) text += moveTo(row, 0) + painted;
  }
  const stops = [...Array(cols).keys()].filter((col) => tabs[col]);
  if (stops.some((col, index) => col !== index * 8) || stops.length !== Math.ceil(cols / 8)) {
    text += `${CSI}3g${stops.map((col) => `${moveTo(0, col)}\x1bH`).join("")}`;
  }
  text += `${moveTo(savedCursor.row, savedCursor.col)}${styleOf(savedCursor.attributes)}`;
  text += `${designate("(", savedCursor.charset)}\x1b7${designate("(", undefined)}${RESET}`;
  return `${text}${CSI}${scrollTop + 1};${scrollBottom + 1}r`;
}

function cellBeforeCursor(buffer: IBuffer): { col: number; style: string; chars: string } {
  const line = buffer.getLine(buffer.cursorY) as IBufferLine;
  const col = Math.max(0, buffer.cursorX - (line.getCell(buffer.cursorX - 2)?.getWidth() === 2 ? 2 : 1));
  const cell = line.getCell(col) as IBufferCell;
  return { col, style: styleOf(cell), chars: cell.getChars() || " " };
}
