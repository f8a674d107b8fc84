// Tells what a full-screen program has shown since an input from what stood there, and from the echo.
import { squash } from "./echo-match.js";

/** Shorter text at the start of a row may just as well be the program's own. */
const TELLING_CHARS = 4;

export interface ScreenBefore {
  /** All but the cursor's. */
  rows: string[];
  /** The text before the cursor. */
  prompt: string;
  typed: string[];
}

/** The screen with each of those rows left empty. */
export function freshRows(screen: string, { rows: before, prompt, typed }: ScreenBefore): string {
  const stood = new Map<string, number>();
  for (const row of before) stood.set(row, (stood.get(row) ?? 0) + 1);
  const rows = screen.split("\n").map((row) => {
    const left = stood.get(row) ?? 0;
    stood.set(row, left - 1);
    return left > 0 ? "" : row;
  });

  const lead = squash(prompt);
  const first = lead + squash(typed[0] ?? "");
  // So far the program has only echoed a part, if that.
  if (first.startsWith(squash(rows.join("")))) return "";
  for (const line of typed.map(squash).filter(Boolean)) {
    const echoes = [lead + line, ...(line.length >= TELLING_CHARS ? [line] : [])];
    echoes.some((echo) => blankEcho(rows, echo));
  }
  return rows.join("\n");
}

/** An echo begins a row, and may wrap onto the next ones. */
function blankEcho(rows: string[], echo: string): boolean {
  return rows.some((_, start) => {
    let shown = "";
    for (let row = start; row < rows.length && rows[row] && echo.startsWith(shown); row++) {
      shown += squash(rows[row] as string);
      if (shown.startsWith(echo)) return rows.fill("", start, row + 1);
    }
    return false;
  });
}
