import type { Size } from "../protocol/keeper.js";

/** No program is made larger than this for a viewer. */
export const MAX_VIEW: Size = { cols: 500, rows: 200 };

/** The size that a program gets in this much room. */
export const sizeIn = ({ cols, rows }: Size): Size => ({
  cols: Math.max(2, Math.min(cols, MAX_VIEW.cols)),
  rows: Math.max(1, Math.min(rows, MAX_VIEW.rows)),
});

export const isSameSize = (a: Size, b: Size | undefined): boolean => a.cols === b?.cols && a.rows === b.rows;
