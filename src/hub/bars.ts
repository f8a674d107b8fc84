// The rows above and below a view.
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Summary } from "../protocol/viewing.js";
import type { TuiLabel } from "../viewer/labels.js";
import type { HubContext } from "./context.js";
import { ageOf, nameOf, portsOf, stateLabel } from "./format.js";
import type { HubTheme } from "./host.js";
import { ownerOf } from "./ownership.js";
import { cut, paragraph, safe } from "./text.js";

export type Hint = [key: string, does: string];

/** A stretch of a bar, as plain text and how to style it. */
export type Piece = [text: string, style: (text: string) => string];

export const coloured = (theme: HubTheme, { text, colour }: TuiLabel): Piece => [
  text,
  (text) => theme.fg(colour, text),
];
export const muted = (theme: HubTheme, text: string): Piece => coloured(theme, { text, colour: "muted" });
export const strong = (theme: HubTheme, text: string): Piece => [text, (text) => theme.bold(text)];

const widthOf = (pieces: Piece[]): number => pieces.reduce((sum, [text]) => sum + visibleWidth(text), 0);

/** Pieces from the left, for as long as there is room. */
function styled(pieces: Piece[], width: number): string {
  let [row, room] = ["", width];
  for (const [text, style] of pieces) {
    const shown = cut(text, room);
    if (shown) row += style(shown);
    room = shown === text ? room - visibleWidth(text) : 0;
  }
  return row;
}

/** A shaded row with pieces at both ends. The left gives way. */
export function bar(theme: HubTheme, left: Piece[], right: Piece[], width: number): string {
  const end = styled(right, width - 2);
  const start = styled(left, width - visibleWidth(end) - 4);
  const gap = " ".repeat(Math.max(0, width - 2 - visibleWidth(start) - visibleWidth(end)));
  return theme.bg("selectedBg", ` ${start}${gap}${end} `);
}

/** A line with pieces set into both ends. The left gives way, but the right goes if it would take over half. */
export function rule(theme: HubTheme, left: Piece[], right: Piece[], width: number, accented = false): string {
  const line = (length: number): string =>
    theme.fg(accented ? "accent" : "borderMuted", "─".repeat(Math.max(0, length)));
  const spaced = (text: string): string => text && ` ${text} `;
  const end = 2 * widthOf(right) > width ? "" : spaced(styled(right, width));
  const start = spaced(styled(left, width - visibleWidth(end) - (end ? 5 : 4)));
  return line(1) + start + line(width - 2 - visibleWidth(start + end)) + end + line(1);
}

/** The last row of a view. A notice takes the place of `status`, and a question that waits goes before both. */
export function footer(
  { host: { theme }, notice, snapshot }: HubContext,
  status: TuiLabel | undefined,
  hints: Hint[],
  width: number,
  typing = false,
): string {
  const says = notice ? ({ text: safe(notice.text), colour: notice.failed ? "error" : "accent" } as const) : status;
  const left = says && [coloured(theme, says)];
  if (!snapshot?.approvals.length) return hintBar(theme, left, hints, width);
  const asks = coloured(theme, { text: `◆ A question waits${typing ? " for ctrl+]" : ""}`, colour: "warning" });
  return hintBar(
    theme,
    left ? [asks, muted(theme, " · "), ...left] : [asks],
    typing ? hints : [["a", "answer"], ...hints],
    width,
  );
}

/** The last hint is the way out and always shows. Of the others, the first ones stay when there is little room. */
export function hintBar(theme: HubTheme, left: Piece[] | undefined, hints: Hint[], width: number): string {
  const pieces = (shown: Hint[]): Piece[] =>
    shown.flatMap(([key, does], index) => [strong(theme, `${index > 0 ? "  " : ""}${key}`), muted(theme, ` ${does}`)]);
  const shown = [...hints];
  while (shown.length > 1 && widthOf(left ?? []) + widthOf(pieces(shown)) + 4 > width) shown.splice(-2, 1);
  return left
    ? bar(theme, left, pieces(shown), width)
    : bar(theme, pieces(shown.slice(0, -1)), pieces(shown.slice(-1)), width);
}

/** Below this, a title leaves out the owner and the age. */
const ROOMY = 72;

export function title(context: HubContext, terminal: Summary, width: number): string {
  const { theme } = context.host;
  const details = [portsOf(terminal), cut(ownerOf(terminal, context), 20), ageOf(terminal)].filter(Boolean).join(" · ");
  const machine = terminal.machine ? `${safe(terminal.machine)}: ` : "";
  const left = [strong(theme, nameOf(terminal)), muted(theme, `  ${machine}${safe(terminal.command)}`)];
  return bar(
    theme,
    left,
    [muted(theme, width >= ROOMY ? `${details}  ` : ""), coloured(theme, stateLabel(terminal))],
    width,
  );
}

/** What the agent said when it asked, set in by `indent` columns. */
export function messageRows(
  theme: HubTheme,
  { message, state }: Summary,
  indent: number,
  width: number,
  maxRows: number,
): string[] {
  if (!message || state === "exited") return [];
  return paragraph(message, width - indent - 3, maxRows).map(
    (row, index) => " ".repeat(indent) + theme.fg("warning", `${index === 0 ? "»" : " "} ${row}`),
  );
}
