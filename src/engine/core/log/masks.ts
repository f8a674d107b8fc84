import type { Terminal } from "../terminal/terminal.js";

/** No shorter secret is masked. On a screen, one may wrap onto the next row. */
const MASK = /\*(\n?\*){5,}/g;

/** How many masks a text from the terminal holds. Where it has masked nothing, asterisks are the program's own. */
export function maskedIn({ progress }: Terminal, text: string | undefined): number | undefined {
  if (progress.masked === 0) return undefined;
  return Math.min(progress.masked, text?.match(MASK)?.length ?? 0) || undefined;
}
