// The waits that give a plain result, and fail if the program ends or time runs out first.
import { quote, TermcueError } from "../../protocol/errors.js";
import { oneLine } from "../../protocol/one-line.js";
import type { Condition, Pattern } from "../../protocol/requests.js";
import type { Cue } from "../../protocol/types.js";
import type { Call } from "../call.js";
import type { Operation } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { awaitOutcome, checkCondition } from "../waits/outcome.js";
import { PatternWatch } from "../waits/pattern-watch.js";
import { type Target, targetOf } from "../waits/server-watch.js";
import { Wait } from "../waits/wait.js";

const screenOf = ({ display }: Terminal): string => display.text;
const describe = ({ source, flags }: Pattern): string => (flags === undefined ? quote(source) : `/${oneLine(source)}/`);

export const expect: Operation<"expect"> = async ({ terminal, patterns }, { call }) => {
  const wait = new Wait(terminal, call);
  const watch = new PatternWatch(wait, patterns, terminal.lastInput?.end.offset ?? 0, true);
  const found = await wait.until(() => watch.check() ?? (terminal.ended && !watch.behind ? null : undefined));
  if (!found) throw unmet(terminal, call, patterns.map(describe).join(" or "));
  return { ...found, screen: screenOf(terminal) };
};

export const waitFor: Operation<"waitFor"> = async ({ terminal, condition: asked }, { call, keeper }) => {
  const condition = checkCondition(asked);
  if (!condition) throw new TermcueError("invalidRequest", "There is nothing to wait for. Give a port or a URL.");
  const { cue } = await awaitOutcome(new Wait(terminal, call), keeper, { condition, from: 0, patient: true });
  if (!(await isMet(condition, cue, terminal, call))) throw unmet(terminal, call, awaited(condition));
  const exitCode = terminal.progress.exit?.exitCode ?? null;
  if (condition.exit && exitCode === null) {
    const message = `The keeper of ${quote(terminal.about.name)} died, so its exit status is unknown. Check its log.`;
    throw new TermcueError("exitStatusUnknown", message, screenOf(terminal));
  }
  return { screen: screenOf(terminal), exitCode };
};

/** Whether the condition holds, now that its wait has ended with this cue. */
export async function isMet(condition: Condition, cue: Cue, terminal: Terminal, call: Call): Promise<boolean> {
  if (cue !== "exit") return cue === "match" || cue === "listening";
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

function awaited({ port, url, quietMs }: Condition): string {
  if (quietMs !== undefined) return `${quietMs} ms of quiet`;
  if (url !== undefined) return `an answer from ${quote(url)}`;
  return port === undefined ? "its exit" : `port ${port}`;
}

function unmet(terminal: Terminal, call: Call, what: string): TermcueError {
  const { exit } = terminal.progress;
  const name = quote(terminal.about.name);
  const screen = screenOf(terminal);
  const shown = `Its screen:\n${screen}`;
  if (exit) {
    const status = exit.signal ?? (exit.exitCode === null ? "status unknown" : `exit code ${exit.exitCode}`);
    return new TermcueError(
      "processFinished",
      `${name} exited (${status}) during the wait for ${what}. ${shown}`,
      screen,
    );
  }
  const next = "It is still running: wait again, or kill it.";
  return new TermcueError(
    "timeout",
    `Timed out after ${call.timeoutMs} ms waiting on ${name} for ${what}. ${next} ${shown}`,
    screen,
  );
}
