import type { Reply } from "../../protocol/types.js";
import { Recent } from "./recent.js";
import { withoutRoutine } from "./routine.js";

/** Whose output a reply holds: that of a command that the call started, or more of what the last reply had. */
export type Source = { command: string } | "same";

/** Spares a model what is routine or mere decoration. No script reads its text, as one may a command line's. */
export class Briefing {
  private readonly commands = new Recent<string>();

  /** Loses no word, and so needs no note. */
  tidy({ cue, prompt }: Reply, lines: string[]): string[] {
    const text = lines.slice(Math.max(0, lines.findIndex(Boolean)));
    return cue === "input" && !prompt ? withoutRail(text) : text;
  }

  /** Without a source the output answers something typed, which could be anything, and so it stays whole. */
  trim({ log, cue, exitCode }: Reply, lines: string[], source?: Source): string[] {
    const before = this.commands.swap(log, undefined);
    const command = source === "same" ? before : source?.command;
    // After any other cue, what comes next may be another command's or a person's.
    if (cue === "timeout" || cue === "match" || cue === "listening") this.commands.swap(log, command);
    return command ? withoutRoutine(lines, command, exitCode === 0) : lines;
  }
}

/** Prompt libraries draw a line down the left of a menu, and close it below. Like colour, it is no part of the text. */
function withoutRail(lines: string[]): string[] {
  if (!lines.at(-1)?.startsWith("└")) return lines;
  return lines
    .filter((line) => !/^[┌│└]$/.test(line))
    .map((line) => line.replace(/^[┌│└] {2}(?=[^ \u2500-\u257f][^│]*$)/, ""));
}
