// A tab's layout, in cells.
import type { Size } from "../protocol/keeper.js";
import type { Layout, Side, Split } from "../protocol/workspace.js";
import { clip, pad, toHeight } from "./text.js";

export interface Area extends Size {
  col: number;
  row: number;
}

/** Side by side, a column goes to the divider. One above the other, each pane's own heading divides them. */
function halves({ axis, ratio }: Split, area: Area): [Area, Area] {
  const [start, length, gap] = axis === "row" ? (["col", "cols", 1] as const) : (["row", "rows", 0] as const);
  const first = Math.round((area[length] - gap) * ratio);
  return [
    { ...area, [length]: first },
    { ...area, [start]: area[start] + first + gap, [length]: area[length] - first - gap },
  ];
}

export function tilesOf(layout: Layout, area: Area): [paneId: string, area: Area][] {
  if (typeof layout === "string") return [[layout, area]];
  const [first, second] = halves(layout, area);
  return [...tilesOf(layout.first, first), ...tilesOf(layout.second, second)];
}

/** Joins the rows that `draw` gives for each pane. */
export function tiled(
  layout: Layout,
  area: Area,
  divider: string,
  draw: (paneId: string, area: Area) => string[],
): string[] {
  if (typeof layout === "string") return toHeight(draw(layout, area), area.rows).map((row) => clip(row, area.cols));
  const [before, after] = halves(layout, area);
  const [first, second] = [tiled(layout.first, before, divider, draw), tiled(layout.second, after, divider, draw)];
  if (layout.axis === "column") return [...first, ...second];
  return first.map((row, index) => pad(row, before.cols) + divider + second[index]);
}

export const axisOf = (side: Side): Split["axis"] => (side === "left" || side === "right" ? "row" : "column");
export const isForward = (side: Side): boolean => side === "right" || side === "down";

/** So large that rounding decides nothing. */
const PLANE: Area = { col: 0, row: 0, cols: 1e9, rows: 1e9 };

/** The pane that shares most of this pane's edge on that side. */
export function neighbour(layout: Layout, paneId: string, side: Side): string | undefined {
  const tiles = new Map(tilesOf(layout, PLANE));
  const from = tiles.get(paneId);
  if (!from) return undefined;
  const shared = (to: Area): number => {
    const [a, b] = isForward(side) ? [from, to] : [to, from];
    if (axisOf(side) === "row")
      return a.col + a.cols + 1 === b.col ? Math.min(a.row + a.rows, b.row + b.rows) - Math.max(a.row, b.row) : 0;
    return a.row + a.rows === b.row ? Math.min(a.col + a.cols, b.col + b.cols) - Math.max(a.col, b.col) : 0;
  };
  // Of two that share as much, give or take the rounding, the first.
  const touching = [...tiles].map(([id, area]) => ({ id, share: Math.round(shared(area) / 1000) }));
  return touching.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share)[0]?.id;
}
