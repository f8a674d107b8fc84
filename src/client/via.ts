import { TermcueError } from "../protocol/errors.js";
import { shellQuote } from "../protocol/shell-quote.js";

/** The shell text that reaches another machine, or nothing for this one. An array is the literal arguments. */
export function viaOf(given: string | string[] | undefined): string | undefined {
  const words = [given ?? ""].flat();
  if (words.some((word) => typeof word !== "string" || word.includes("\0")))
    throw new TermcueError(
      "invalidRequest",
      "via is not a command. Give a string or an array of strings, without NUL.",
    );
  const via = Array.isArray(given) ? given.map(shellQuote).join(" ") : given?.trim();
  // `termcue bridge` would be a command of its own, and run here.
  if (via && /[;&|]$/.test(via))
    throw new TermcueError("invalidRequest", `The via command ends in "${via.at(-1)}". Remove that.`);
  return via || undefined;
}

/** For a command line that is to reach the same machine. */
export const viaOption = (via: string | undefined): string => (via ? ` --via ${shellQuote(via)}` : "");
