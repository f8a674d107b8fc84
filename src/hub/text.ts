// Makes rows of an exact width. Pi stops with an error at a row that is too wide.
import { CURSOR_MARKER, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { oneLine } from "../protocol/one-line.js";

const graphemes = new Intl.Segmenter();

/** Untrusted text as one harmless line. No view is wider than this. */
export const safe = (text: string): string => oneLine(text, 2000);

/** Cuts or pads styled text. */
export const fit = (text: string, width: number, ellipsis = "…"): string =>
  truncateToWidth(text, Math.max(0, width), ellipsis, true);

/** Cuts plain text, and leaves it plain, so that a style put around it holds to its end. */
export const cut = (text: string, width: number): string =>
  truncateToWidth(text, Math.max(0, width), "…").replaceAll("\x1b[0m", "");

export const toHeight = (rows: string[], height: number): string[] =>
  Array.from({ length: Math.max(0, height) }, (_, row) => rows[row] ?? "");

/** An untrusted sentence in at most so many rows. */
export function paragraph(text: string, width: number, maxRows: number): string[] {
  const rows = wrapTextWithAnsi(safe(text), Math.max(2, width));
  return rows.length <= maxRows ? rows : [...rows.slice(0, maxRows - 1), cut(rows.slice(maxRows - 1).join(" "), width)];
}

/** The last rows of an untrusted log. Lines before them are not looked at. */
export function logRows(text: string, width: number, maxRows = Number.POSITIVE_INFINITY): string[] {
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  const rows: string[] = [];
  for (const line of lines.reverse()) {
    if (rows.length >= maxRows) break;
    const expanded = line.replace(/([^\t]*)(\t|$)/g, (_, before: string, tab: string) =>
      tab ? before + " ".repeat(8 - (visibleWidth(before) % 8)) : before,
    );
    const wrapped = wrapTextWithAnsi(oneLine(expanded, Number.POSITIVE_INFINITY), Math.max(2, width));
    for (const row of wrapped.reverse()) rows.push(row);
  }
  return rows.slice(0, maxRows).reverse();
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
