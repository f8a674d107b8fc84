/** A cell's size in pixels, in pictures and in mouse reports alike. */
export const CELL = { width: 9, height: 18 };
