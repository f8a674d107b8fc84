// The mouse, from either host to a program, after "Mouse Tracking" in xterm's control sequences.
import { CELL } from "../screen/cell-size.js";

/** Counted from 0. `code` is xterm's: the button, plus 4, 8 and 16 for modifiers, 32 for motion and 64 for the wheel. */
export interface Mouse {
  code: number;
  col: number;
  row: number;
  released: boolean;
}

/** The part of pi-tui 1.x's mouse event that is used. */
export interface PiMouseEvent {
  type: "press" | "release" | "move" | "drag" | "click" | "wheel";
  button: "left" | "middle" | "right" | "none";
  x: number;
  y: number;
  shift: boolean;
  alt: boolean;
  ctrl: boolean;
  wheelDelta?: number;
}

export const TRACKING = { presses: 9, clicks: 1000, drags: 1002, distances: 1003 };
export const ENCODING = { sgr: 1006, pixels: 1016 };
const [NO_BUTTON, MOTION, WHEEL] = [3, 32, 64];
const BUTTONS = { left: 0, middle: 1, right: 2, none: NO_BUTTON };
/** The old encoding adds 32 to each number and sends it as one byte. */
const OLD = { offset: 32, max: 223 };

export function parseMouse(data: string): Mouse | undefined {
  const [, code, x, y, end] = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/.exec(data) ?? [];
  return end ? { code: Number(code), col: Number(x) - 1, row: Number(y) - 1, released: end === "m" } : undefined;
}

/** Pi reports a click after its press and release, which have said it all. */
export function fromPi({ type, button, x, y, shift, alt, ctrl, wheelDelta = 0 }: PiMouseEvent): Mouse | undefined {
  if (type === "click") return undefined;
  const moving = type === "move" || type === "drag" ? MOTION : 0;
  const code = type === "wheel" ? WHEEL + Number(wheelDelta > 0) : BUTTONS[button] + moving;
  return {
    code: code + (shift ? 4 : 0) + (alt ? 8 : 0) + (ctrl ? 16 : 0),
    col: x,
    row: y,
    released: type === "release",
  };
}

/** -1 for a notch up, 1 for one down, and 0 for anything else. */
export const wheelOf = ({ code }: Mouse): number => (code & WHEEL ? ([-1, 1][code & 3] ?? 0) : 0);

/** What a program with these modes is sent, if it asked for this kind of event. */
export function mouseInput({ code, col, row, released }: Mouse, modes: number[]): Buffer | undefined {
  const moved = (code & NO_BUTTON) === NO_BUTTON ? TRACKING.distances : TRACKING.drags;
  const least = code & MOTION ? moved : released || code & WHEEL ? TRACKING.clicks : TRACKING.presses;
  if (!Object.values(TRACKING).some((mode) => mode >= least && modes.includes(mode))) return undefined;
  const sgr = (x: number, y: number): Buffer => Buffer.from(`\x1b[<${code};${x};${y}${released ? "m" : "M"}`);
  if (modes.includes(ENCODING.sgr)) return sgr(col + 1, row + 1);
  if (modes.includes(ENCODING.pixels))
    return sgr(Math.ceil((col + 0.5) * CELL.width), Math.ceil((row + 0.5) * CELL.height));
  if (Math.max(col, row) >= OLD.max) return undefined;
  const numbers = [released ? code | NO_BUTTON : code, col + 1, row + 1].map((number) => number + OLD.offset);
  return Buffer.from([...Buffer.from("\x1b[M"), ...numbers]);
}
