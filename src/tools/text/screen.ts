import type { ScreenView } from "../../protocol/types.js";
import { oneLine } from "./plain.js";

export type Picture = Pick<ScreenView, "screen" | "cursor" | "suggestion"> & { highlighted?: number[] };

/** The rows, less a suggestion that would pass for typed text. */
export function rowsOf({ screen, cursor, suggestion }: Picture): string[] {
  const rows = screen.split("\n");
  const row = cursor && rows[cursor.row];
  const at = suggestion && row ? row.lastIndexOf(suggestion) : -1;
  if (cursor && row && suggestion && at >= 0) {
    rows[cursor.row] = (row.slice(0, at) + " ".repeat(suggestion.length) + row.slice(at + suggestion.length)).trimEnd();
  }
  return rows;
}

/** What plain text cannot show. Rows and columns count from 1 here, as people count them. */
export function screenFacts({ screen, cursor, suggestion, highlighted = [] }: Picture, terse = false): string[] {
  const rows = screen.split("\n");
  const textOf = (row: number): string => oneLine(rows[row]?.trim().replace(/ {2,}/g, " ") ?? "", 40);
  // The text spares counting, which the first row and the last do not need.
  const named = highlighted
    .slice(0, 4)
    .map((row) => (terse && (row === 0 || row === rows.length - 1) ? row + 1 : `${row + 1} "${textOf(row)}"`));
  const [row, column] = cursor ? [cursor.row + 1, cursor.col + 1] : [];
  const facts = [cursor && (terse ? `cursor ${row}:${column}` : `cursor at row ${row}, column ${column}`)];
  if (named.length > 0)
    facts.push(`highlighted: row ${[...named, ...highlighted.slice(4).map((row) => row + 1)].join(", ")}`);
  if (suggestion) facts.push(`suggested, not typed: "${oneLine(suggestion)}"`);
  return facts.filter((fact) => fact !== undefined);
}
