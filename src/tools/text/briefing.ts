import type { Reply } from "../../protocol/types.js";
import { Recent } from "./recent.js";
import { withoutRoutine } from "./routine.js";

/** Whose output a reply holds: that of a command that the call started, or more of what the last reply had. */
export type Source = { command: string } | "same";

/** Spares a model what it was told before and what is routine. No script reads its text, as one may a command line's. */
export class Briefing {
  private readonly commands = new Recent<string>();
  private readonly questions = new Recent<string>();

  /** Without a source the output answers something typed, which could be anything, and so it stays whole. */
  trim({ log, cue, exitCode }: Reply, lines: string[], source?: Source): string[] {
    const before = this.commands.swap(log, undefined);
    const command = source === "same" ? before : source?.command;
    // After any other cue, what comes next may be another command's or a person's.
    if (cue === "timeout" || cue === "match" || cue === "listening") this.commands.swap(log, command);
    return command ? withoutRoutine(lines, command, exitCode === 0) : lines;
  }

  /** Whether the last reply from this terminal already said how to answer such a question. */
  hasExplained({ log, cue, evidence, prompt, screen }: Reply): boolean {
    const takesKeys = !prompt || screen !== undefined;
    const question = cue === "input" && evidence !== "shell" ? `${evidence} ${takesKeys}` : undefined;
    return this.questions.swap(log, question) === question && question !== undefined;
  }
}
