import { createContext, Script } from "node:vm";
import { errnoOf, quote, TermcueError } from "../../protocol/errors.js";
import type { Pattern } from "../../protocol/requests.js";

/** Every other terminal waits while a pattern runs. */
const PATTERN_MS = 200;

export interface Found {
  at: number;
  text: string;
}

/** Finds the first match at or after `from`. Text before that still counts for anchors and look-behinds. */
export type Matcher = (text: string, from: number) => Found | undefined;

export function compile({ source, flags }: Pattern): Matcher {
  if (source === "") throw new TermcueError("invalidPattern", "The pattern is empty. Give some text to look for.");
  if (flags === undefined) {
    return (text, from) => {
      const at = text.indexOf(source, from);
      return at < 0 ? undefined : { at, text: source };
    };
  }
  try {
    const expression = new RegExp(source, `${flags.replace(/[gy]/g, "")}g`);
    return (text, from) => {
      expression.lastIndex = from;
      const match = expression.exec(text);
      return match ? { at: match.index, text: match[0] } : undefined;
    };
  } catch (error) {
    const cause = (error as Error).message.split(": ").at(-1);
    throw new TermcueError(
      "invalidPattern",
      `${quote(source)} is not a regular expression: ${cause}. Use JavaScript's syntax.`,
    );
  }
}

let guard: { script: Script; context: { work?: () => unknown } } | undefined;

/** Runs matching that may backtrack for ever, and stops it if it does. `work` may be run again from its start. */
export function bounded<T>(patterns: Pattern[], work: () => T): T {
  if (patterns.every(({ flags }) => flags === undefined)) return work();
  guard ??= { script: new Script("work()"), context: createContext({}) };
  guard.context.work = work;
  const before = process.cpuUsage();
  for (;;) {
    try {
      return guard.script.runInContext(guard.context, { timeout: PATTERN_MS });
    } catch (error) {
      if (errnoOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      // On a busy machine the time may have gone to other processes.
      if (process.cpuUsage(before).user / 1000 < PATTERN_MS * 0.75) continue;
      const message = "The regular expression backtracks too much on this output. Remove nested or leading repetition.";
      throw new TermcueError("patternTooSlow", message);
    }
  }
}
