// Makes rows of an exact width. Pi stops with an error at a row that is too wide.
import { CURSOR_MARKER, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { oneLine } from "../protocol/one-line.js";
import type { HubTheme } from "./host.js";

const graphemes = new Intl.Segmenter();
const TAB = 8;
/** Text with more UTF-16 units to a column than this is mostly combining marks, and gets shorter rows. */
const MAX_UNITS_A_CELL = 4;

/** Untrusted text as one harmless line. No view is wider than this. */
export const safe = (text: string): string => oneLine(text, 2000);

// Both measure first: pi-tui remembers widths, but would split every row into graphemes again to cut it.

/** Cuts styled text. */
export const clip = (text: string, width: number): string =>
  visibleWidth(text) <= width ? text : truncateToWidth(text, Math.max(0, width), "");

/** Cuts plain text, and leaves it plain, so that a style put around it holds to its end. */
export const cut = (text: string, width: number, ellipsis = "…"): string =>
  visibleWidth(text) <= width ? text : truncateToWidth(text, Math.max(0, width), ellipsis).replaceAll("\x1b[0m", "");

export const pad = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - visibleWidth(text)));

export const toHeight = (rows: string[], height: number): string[] =>
  Array.from({ length: Math.max(0, height) }, (_, row) => rows[row] ?? "");

/** A heading and a remark in the middle of a view that has nothing else to show. */
export function centred(theme: HubTheme, heading: string, remark: string, width: number, height: number): string[] {
  const middle = (text: string): string[] =>
    paragraph(text, width, height).map((row) => " ".repeat(Math.max(0, (width - row.length) >> 1)) + row);
  return [
    ...toHeight([], (height >> 1) - 1),
    ...middle(heading).map((row) => theme.bold(row)),
    ...middle(remark).map((row) => theme.fg("muted", row)),
  ];
}

/** An untrusted sentence in at most so many rows. */
export function paragraph(text: string, width: number, maxRows: number): string[] {
  const rows = wrapTextWithAnsi(safe(text), Math.max(2, width));
  return rows.length <= maxRows ? rows : [...rows.slice(0, maxRows - 1), cut(rows.slice(maxRows - 1).join(" "), width)];
}

/** The last rows of an untrusted log, wrapped as a terminal would. What lies before them is not looked at. */
export function logRows(text: string, width: number, maxRows = Number.POSITIVE_INFINITY): string[] {
  const cols = Math.max(2, width);
  const tail = text.slice(-MAX_UNITS_A_CELL * cols * maxRows).replace(/^[\udc00-\udfff]/, "");
  const lines = tail === "" ? [] : tail.replace(/\n$/, "").split("\n").slice(-maxRows);
  return lines.flatMap((line) => wrap(line, cols)).slice(-maxRows);
}

// A row at a time, since pi-tui's own wrapping takes quadratic time on a long line.
function wrap(line: string, width: number): string[] {
  const rows = [""];
  let used = 0;
  for (const [index, piece] of line.split("\t").entries()) {
    const blanks = index === 0 ? 0 : Math.max(0, Math.min(TAB - (used % TAB), width - used));
    for (let rest = " ".repeat(blanks) + oneLine(piece, Number.POSITIVE_INFINITY); rest !== ""; ) {
      const most = rest.slice(0, MAX_UNITS_A_CELL * width).replace(/[\ud800-\udbff]$/, "");
      const fitting = /^[ -~]*$/.test(most) ? most.slice(0, width - used) : cut(most, width - used, "");
      // A character that is wider than a whole row is taken all the same, and clipped later.
      const taken = fitting || (used === 0 ? most : "");
      rows[rows.length - 1] += taken;
      rest = rest.slice(taken.length);
      used = rest === "" ? used + visibleWidth(taken) : 0;
      if (rest !== "") rows.push("");
    }
  }
  return rows;
}

/** Draws a cursor into a frame's row, since Pi hides the terminal's own. The marker places an input method's window. */
export function withCursor(row: string, col: number): string {
  let [at, offset, inverse] = [0, 0, false];
  const draw = (cell: string): string =>
    CURSOR_MARKER + (inverse ? `\x1b[27m${cell}\x1b[7m` : `\x1b[7m${cell}\x1b[27m`);
  for (const part of row.split(/(\x1b\[[\d;]*m)/)) {
    if (part.startsWith("\x1b")) inverse = /^\x1b\[0(;[1-5])*;7[;m]/.test(part);
    else {
      for (const { segment, index } of graphemes.segment(part)) {
        at += visibleWidth(segment);
        if (at > col) return row.slice(0, offset + index) + draw(segment) + row.slice(offset + index + segment.length);
      }
    }
    offset += part.length;
  }
  return row + " ".repeat(col - at) + draw(" ");
}
