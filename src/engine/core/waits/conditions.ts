// What a caller may wait for in place of the next cue.

import { TermcueError } from "../../../protocol/errors.js";
import type { Condition } from "../../../protocol/requests.js";
import type { Cue } from "../../../protocol/types.js";
import type { Call } from "../call.js";
import { compile } from "../patterns.js";
import type { Terminal } from "../terminal/terminal.js";
import type { Target } from "./server-watch.js";
import { targetOf } from "./server-watch.js";
import { Wait } from "./wait.js";

/** Call it before anything is started or typed. Returns nothing for a condition that asks for nothing. */
export function checkCondition(condition: Condition | undefined): Condition | undefined {
  const { until, port, url, quietMs, exit, settled, gone } = condition ?? {};
  const count = [until, port, url, quietMs, exit || undefined, settled || undefined, gone].filter(
    (part) => part !== undefined,
  ).length;
  if (count > 1) throw new TermcueError("invalidRequest", "A wait takes one condition. Make a call for each.");
  for (const pattern of [until, gone]) if (pattern) compile(pattern);
  if (condition) targetOf(condition);
  return count === 1 ? condition : undefined;
}

/** Whether the condition holds, now that its wait has ended with this cue. */
export async function isMet(condition: Condition, cue: Cue, terminal: Terminal, call: Call): Promise<boolean> {
  if (cue !== "exit") return cue === "match" || cue === "listening" || cue === "settled";
  if (condition.exit || condition.quietMs !== undefined) return true;
  // A program that succeeded may have left its server behind, as `docker run -d` does.
  const target = terminal.progress.exit?.exitCode === 0 && targetOf(condition);
  return !!target && answers(target, new Wait(terminal, call));
}

async function answers({ attempts }: Target, wait: Wait): Promise<boolean> {
  const results: boolean[] = [];
  const underWay = attempts.map((attempt) =>
    attempt((answered) => {
      results.push(answered);
      wait.wake();
    }),
  );
  try {
    await wait.until(() => results.includes(true) || results.length === attempts.length || undefined);
    return results.includes(true);
  } finally {
    for (const giveUp of underWay) giveUp();
  }
}
