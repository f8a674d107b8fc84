import type { Theme } from "@earendil-works/pi-coding-agent";
import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { logRows, safe } from "../../hub/text.js";
import { count } from "../../tools/text/plain.js";
import type { ExecDetails } from "../details.js";

const NEWEST_ROWS = 6;
/** A full-screen program has no newest rows. Its top says most. */
const TOP_ROWS = 10;

/** A command's output. Unless it is expanded, older rows are behind a disclosure, which `key` or a click opens. */
export function outputRows(
  details: ExecDetails,
  expanded: boolean,
  key: string,
  width: number,
  theme: Theme,
): string[] {
  const { screen = [], fullScreen, log } = details;
  const output = screen.length > 0 ? details.output : details.output.trimEnd();
  const disclosure = (text: string): string => theme.fg("muted", `▸ ${text}`) + theme.fg("dim", key && ` (${key})`);
  if (fullScreen) {
    const more = expanded ? 0 : screen.length - TOP_ROWS;
    return more > 0 ? [...screen.slice(0, TOP_ROWS), disclosure(count(more, "more row"))] : screen;
  }

  const drawn = (line: string): string[] => logRows(`${line}\n`, width).map((row) => theme.fg("toolOutput", row));
  const lines = output === "" ? [] : output.split("\n");
  const total = lines.length + screen.length;
  const rowsOf = (at: number): string[] =>
    at < lines.length ? drawn(lines[at] ?? "") : folded(screen[at - lines.length] ?? "", width);
  if (expanded) {
    const rest = log ? logRows(`The start is in ${safe(log)}`, width).map((row) => theme.fg("dim", row)) : [];
    return [...rest, ...Array.from({ length: total }, (_, at) => rowsOf(at)).flat()];
  }

  const rows: string[] = [];
  let older = total;
  // One more line takes no more room than a disclosure would.
  while (older > 0 && rows.length < NEWEST_ROWS + (older === 1 ? 1 : 0)) rows.unshift(...rowsOf(--older));
  if (older === 0 && rows.length <= NEWEST_ROWS + 1) return rows;
  const hidden = older + (rows.length > NEWEST_ROWS ? 1 : 0);
  return [
    disclosure(log ? `over ${hidden} earlier lines` : count(hidden, "earlier line")),
    ...rows.slice(-NEWEST_ROWS),
  ];
}

/** A terminal's row, broken at a column as a narrower terminal would. */
function folded(row: string, width: number): string[] {
  const rows: string[] = [];
  for (let col = 0, end = visibleWidth(row); col < end; ) {
    const part = sliceByColumn(row, col, width, true);
    rows.push(`${part}\x1b[0m`);
    col += Math.max(1, visibleWidth(part));
  }
  return rows.length > 0 ? rows : [""];
}
