import type { Size } from "../protocol/keeper.js";
import type { Frame } from "../protocol/viewing.js";

const CSI = "\x1b[";
const URGENT = `${CSI}30;43m`;
/** Every mode that a frame can ask for. */
const INPUT_MODES = [1, 9, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004];

/** Without wrapping, a character whose width the two terminals disagree on cannot push the picture out of place. */
export const ENTER = `${CSI}?1049h${CSI}?7l${CSI}0m${CSI}2J`;
export const LEAVE = `${INPUT_MODES.map((mode) => `${CSI}?${mode}l`).join("")}${CSI}?2026l${CSI}0m${CSI}0 q${CSI}?7h${CSI}?1049l${CSI}?25h`;

export interface StatusLine {
  /** Safe to print. */
  text: string;
  keys: string;
  urgent: boolean;
}

/** Turns frames into the least output that brings a person's terminal from one to the next. */
export class Painter {
  private rows: (string | undefined)[] = [];
  private modes: number[] = [];
  private shape = 0;

  /** After a resize, nothing is known of what the terminal shows. */
  forget(): void {
    this.rows = [];
  }

  paint(
    { rows, cursor, modes }: Pick<Frame, "rows" | "cursor" | "modes">,
    status: StatusLine | undefined,
    size: Size,
  ): string {
    const wanted = Array.from({ length: size.rows }, (_, row) => rows[row] ?? "");
    if (status) wanted[size.rows - 1] = statusRow(status, size.cols);
    let text = wanted
      .map((row, index) => (row === this.rows[index] ? "" : `${CSI}${index + 1}H${CSI}2K${row}`))
      .join("");
    this.rows = wanted;

    // Off first, since the mouse modes replace each other.
    for (const mode of this.modes) if (!modes.includes(mode)) text += `${CSI}?${mode}l`;
    for (const mode of modes) if (!this.modes.includes(mode)) text += `${CSI}?${mode}h`;
    this.modes = modes;

    if (cursor && cursor.shape !== this.shape) text += `${CSI}${cursor.shape} q`;
    this.shape = cursor?.shape ?? this.shape;
    const showCursor = cursor ? `${CSI}${cursor.row + 1};${cursor.col + 1}H${CSI}?25h` : "";
    return `${CSI}?2026h${CSI}?25l${text}${showCursor}${CSI}?2026l`;
  }
}

/** Gives a text that the status line would cut the rows above it, and keeps the cursor's row in view. */
export function withBanner(frame: Frame, { text, keys }: StatusLine, { cols, rows }: Size): Frame {
  if (text.length + keys.length + 4 <= cols) return frame;
  const width = Math.max(1, cols - 2);
  const lines = text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, "gu"))?.slice(0, rows >> 1) ?? [];
  const kept = rows - lines.length;
  const top = Math.max(0, (frame.cursor?.row ?? 0) + 1 - kept);
  const picture = Array.from({ length: kept }, (_, row) => frame.rows[top + row] ?? "");
  const banner = lines.map((line) => `${URGENT}${" ".repeat(cols)}\r ${line}${CSI}0m`);
  return {
    ...frame,
    rows: [...picture, ...banner],
    cursor: frame.cursor && { ...frame.cursor, row: frame.cursor.row - top },
  };
}

/** The keys are drawn last, over the end of a long text, so that the way out always shows. */
function statusRow({ text, keys, urgent }: StatusLine, cols: number): string {
  const hint = `  ${keys} `;
  const style = urgent ? URGENT : `${CSI}7m`;
  return `${style}${" ".repeat(cols)}\r ${text}${CSI}${Math.max(1, cols - hint.length + 1)}G${CSI}1m${hint}${CSI}0m`;
}
