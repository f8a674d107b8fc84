import { viaOf } from "../client/via.js";
import { TermcueError } from "../protocol/errors.js";
import { shellQuote } from "../protocol/shell-quote.js";
import type { Context, Verb } from "../tools/verb.js";

/** Which machines a call means, and the option that a later call needs to mean the same. An empty command is this one. */
export function machinesFor(
  { name, machines }: Verb,
  given: string[] | undefined,
): Pick<Context, "vias"> & { option: string } {
  const usual = machines === "own" ? "" : (process.env.TERMCUE_VIA ?? "");
  const vias = [...new Set((given ?? [usual]).map(viaOf))];
  const [via] = vias;
  if (vias.length > 1 && machines !== "several")
    throw new TermcueError("invalidRequest", `\`termcue ${name}\` works on one machine at a time. Give --via once.`);
  if (via && machines && machines !== "several") {
    const remedy = `Log in to the other machine and run it there, or ${usual ? "add --via ''" : "leave out --via"} for this one.`;
    throw new TermcueError(
      "invalidRequest",
      `\`termcue ${name}\` does not work through --via or TERMCUE_VIA. ${remedy}`,
    );
  }
  const option = (via ?? "") === usual.trim() ? "" : ` --via ${shellQuote(via ?? "")}`;
  return { vias: vias.some(Boolean) ? vias : undefined, option };
}
