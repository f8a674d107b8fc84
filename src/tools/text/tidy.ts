import type { Reply } from "../../protocol/types.js";

/** Spares a model mere decoration. It loses no word, and so needs no note. */
export function tidy({ cue, prompt }: Reply, lines: string[]): string[] {
  const text = lines.slice(Math.max(0, lines.findIndex(Boolean)));
  return cue === "input" && !prompt ? withoutRail(text) : text;
}

/** Prompt libraries draw a line down the left of a menu, and close it below. Like colour, it is no part of the text. */
function withoutRail(lines: string[]): string[] {
  if (!lines.at(-1)?.startsWith("└")) return lines;
  return lines
    .filter((line) => !/^[┌│└]$/.test(line))
    .map((line) => line.replace(/^[┌│└] {2}(?=[^ \u2500-\u257f][^│]*$)/, ""));
}
