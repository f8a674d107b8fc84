// The characters that must fill their cell exactly, or line up with their neighbours, and so come from no font.
import { CELL } from "../screen/cell-size.js";
import { type Box, boxesOf, CENTRE } from "./boxes.js";

/** Rectangles at some opacity, or an SVG path to stroke one pixel wide or to fill. */
export type Shape = { boxes: Box[]; opacity?: number } | { path: string; stroke: boolean };

const { width: W, height: H } = CELL;
const [X, Y, RADIUS] = [CENTRE.x + 0.5, CENTRE.y + 0.5, 4];

const arc = (right: number, down: number): string =>
  `M${X} ${down > 0 ? H : 0}V${Y + down * RADIUS}Q${X} ${Y} ${X + right * RADIUS} ${Y}H${right > 0 ? W : 0}`;
const [RISING, FALLING] = [`M0 ${H}L${W} 0`, `M0 0L${W} ${H}`];
const [POINTS_RIGHT, POINTS_LEFT] = [`M0 0L${W} ${H / 2}L0 ${H}`, `M${W} 0L0 ${H / 2}L${W} ${H}`];

/** The private-use characters are Powerline's separators, which prompts and status lines use. */
const STROKED: Record<string, string> = {
  "╭": arc(1, 1),
  "╮": arc(-1, 1),
  "╯": arc(-1, -1),
  "╰": arc(1, -1),
  "╱": RISING,
  "╲": FALLING,
  "╳": RISING + FALLING,
  "\ue0b1": POINTS_RIGHT,
  "\ue0b3": POINTS_LEFT,
};
const FILLED: Record<string, string> = { "\ue0b0": POINTS_RIGHT, "\ue0b2": POINTS_LEFT };

/** For U+2596 to U+259F: 1 is the upper left quarter, 2 the upper right, 4 the lower left and 8 the lower right. */
const QUARTERS = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];
/** The column and row of each of a braille character's bits. */
const DOTS = { cols: [0, 0, 0, 1, 1, 1, 0, 1], rows: [0, 1, 2, 0, 1, 2, 3, 3] };

export function shapeOf(char: string): Shape | undefined {
  const code = char.length === 1 ? char.charCodeAt(0) : 0;
  if (code < 0x2500) return undefined;
  const path = STROKED[char] ?? FILLED[char];
  if (path) return { path, stroke: char in STROKED };
  if (code < 0x2580) return { boxes: boxesOf(char) };
  if (code >= 0x2591 && code <= 0x2593) return { boxes: [eighths(0, 0, 8, 8)], opacity: (code - 0x2590) / 4 };
  if (code < 0x25a0) return { boxes: blocksOf(code) };
  return code >> 8 === 0x28 ? { boxes: dotsOf(code) } : undefined;
}

function eighths(...edges: Box): Box {
  return edges.map((edge, index) => Math.round((edge * (index % 2 ? H : W)) / 8)) as Box;
}

function blocksOf(code: number): Box[] {
  if (code === 0x2580) return [eighths(0, 0, 8, 4)];
  if (code <= 0x2588) return [eighths(0, 0x2588 - code, 8, 8)];
  if (code <= 0x258f) return [eighths(0, 0, 0x2590 - code, 8)];
  if (code === 0x2590) return [eighths(4, 0, 8, 8)];
  if (code === 0x2594) return [eighths(0, 0, 8, 1)];
  if (code === 0x2595) return [eighths(7, 0, 8, 8)];
  return bitsOf(QUARTERS[code - 0x2596] as number).map((bit) => {
    const [x, y] = [4 * (bit % 2), 4 * (bit >> 1)];
    return eighths(x, y, x + 4, y + 4);
  });
}

function dotsOf(code: number): Box[] {
  return bitsOf(code).map((bit) => {
    const [x, y] = [2 + 4 * (DOTS.cols[bit] as number), 2 + 4 * (DOTS.rows[bit] as number)];
    return [x, y, x + 2, y + 2];
  });
}

function bitsOf(byte: number): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => byte & (1 << bit));
}
