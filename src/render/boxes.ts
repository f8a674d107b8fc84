// Box drawing as geometry. A font's lines stop short of the cell's edges, or blur there.
import { CELL } from "../screen/cell-size.js";

/** Left, top, right and bottom, in pixels of a cell. */
export type Box = [number, number, number, number];

const [NONE, HEAVY, DOUBLE] = [0, 2, 3];

/** For U+2500 to U+257F, the arms up, right, down and left, as their Unicode names say: 1 light, 2 heavy, 3 double. */
const ARMS = [
  "0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0110 0210 0120 0220",
  "0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120",
  "2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212",
  "0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212",
  "2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0101 0202 1010 2020",
  "0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130",
  "3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001",
  "1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010",
]
  .join(" ")
  .split(" ");

const DASHES = ["╌╍╎╏", "┄┅┆┇", "┈┉┊┋"];
/** The pixel where light lines cross. */
export const CENTRE = { x: Math.floor(CELL.width / 2), y: CELL.height / 2 - 1 };

/** The rectangles of a character made of straight lines. */
export function boxesOf(char: string): Box[] {
  const arms = [...(ARMS[char.charCodeAt(0) - 0x2500] as string)].map(Number);
  const dashes = DASHES.findIndex((group) => group.includes(char)) + 2;
  return arms.flatMap((weight, side) => {
    if (weight === NONE) return [];
    const upright = side % 2 === 0;
    const [length, middle, axis] = upright ? [CELL.height, CENTRE.y, CENTRE.x] : [CELL.width, CENTRE.x, CENTRE.y];
    const [before, after] = (upright ? [arms[3], arms[1]] : [arms[0], arms[2]]) as [number, number];
    const opposite = arms[(side + 2) % 4] as number;
    const half = weight === HEAVY ? 1 : 0;
    return (weight === DOUBLE ? [-1, 1] : [0]).flatMap((offset) => {
      const past = overshoot(offset, offset < 0 ? before : after, offset < 0 ? after : before, opposite);
      const whole = side === 0 || side === 3 ? [0, middle + 1 + past] : [middle - past, length];
      const [left, right] = [axis + offset - half, axis + offset + half + 1];
      return (dashes > 1 ? dashed(length, dashes) : [whole]).map(
        ([from, to]) => (upright ? [left, from, right, to] : [from, left, to, right]) as Box,
      );
    });
  });
}

/** How far past the centre a stroke runs to meet the arms across it, of which `near` is on its own side. */
function overshoot(offset: number, near: number, far: number, opposite: number): number {
  if (offset !== 0) return near === DOUBLE ? -1 : far === DOUBLE ? 1 : 0;
  if (near === DOUBLE && far === DOUBLE && opposite === NONE) return -1;
  return Math.max(near, far) >= HEAVY ? 1 : 0;
}

function dashed(length: number, count: number): number[][] {
  const edge = (index: number): number => Math.round((index * length) / count);
  const gap = length / count > 4 ? 2 : 1;
  return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1) - gap]);
}
