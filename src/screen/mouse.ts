// Encodes the mouse as a program asked for it, after "Mouse Tracking" in xterm's control sequences.
import { TermcueError } from "../protocol/errors.js";
import type { InputPart } from "../protocol/keeper.js";
import type { Cell } from "../protocol/types.js";
import { CELL } from "./cell-size.js";
import type { Emulator } from "./emulator.js";

const BUTTONS = { left: 0, middle: 1, right: 2, up: 64, down: 65 };
/** The old encoding does not say which button was let go. */
const RELEASED = 3;
/** The old encoding adds this to each number and sends it as one byte, and its UTF-8 form as at most two. */
const OFFSET = 32;
const LAST: Record<string, number> = { DEFAULT: 0xff - OFFSET, UTF8: 0x7ff - OFFSET };

/** The wheel's two directions count as buttons. */
export type Button = keyof typeof BUTTONS;

export const wantsMouse = ({ terminal }: Emulator): boolean => terminal.modes.mouseTrackingMode !== "none";

/** The last row or column, counted from 0, that the program's encoding can name. */
export const mouseReach = ({ mouseEncoding }: Emulator): number =>
  (LAST[mouseEncoding] ?? Number.POSITIVE_INFINITY) - 1;

/** The reports of one click, or of one notch of the wheel. */
export function mouseReports(emulator: Emulator, button: Button, cell: Cell): InputPart[] {
  const code = BUTTONS[button];
  const wheel = code >= BUTTONS.up;
  const pressesOnly = emulator.terminal.modes.mouseTrackingMode === "x10";
  if (wheel && pressesOnly) {
    const message = "The program asked for the X10 mouse, which has no wheel. Press keys such as PageDown instead.";
    throw new TermcueError("mouseUnavailable", message);
  }
  if (Math.max(cell.row, cell.col) > mouseReach(emulator)) {
    const cause = `The program's mouse encoding ends at row and column ${mouseReach(emulator) + 1}, so nothing was sent.`;
    throw new TermcueError("mouseUnavailable", `${cause} Make the terminal smaller, or press keys instead.`);
  }
  return (wheel || pressesOnly ? [true] : [true, false]).map((down) => report(emulator, code, down, cell));
}

function report({ mouseEncoding }: Emulator, code: number, down: boolean, { row, col }: Cell): InputPart {
  const sgr = (x: number, y: number): InputPart => ({ text: `\x1b[<${code};${x};${y}${down ? "M" : "m"}` });
  const old = [down ? code : RELEASED, col + 1, row + 1].map((number) => number + OFFSET);
  switch (mouseEncoding) {
    case "SGR":
      return sgr(col + 1, row + 1);
    case "SGR_PIXELS":
      return sgr(Math.ceil((col + 0.5) * CELL.width), Math.ceil((row + 0.5) * CELL.height));
    case "URXVT":
      return { text: `\x1b[${old[0]};${col + 1};${row + 1}M` };
    case "UTF8":
      return { text: `\x1b[M${String.fromCharCode(...old)}` };
    case "DEFAULT":
      return { text: `\x1b[M${String.fromCharCode(...old)}`, binary: true };
  }
}
