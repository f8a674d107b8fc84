// Waiting without typing. `expect` and `waitFor` give a plain result, and fail if the program ends or time runs out first.

import { quote, TermcueError } from "../../../protocol/errors.js";
import { oneLine } from "../../../protocol/one-line.js";
import type { Condition, Pattern } from "../../../protocol/requests.js";
import type { Call } from "../../core/call.js";
import { replyAtCue } from "../../core/replies/reply-at-cue.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { checkCondition, isMet } from "../../core/waits/conditions.js";
import { awaitOutcome } from "../../core/waits/outcome.js";
import { PatternWatch } from "../../core/waits/pattern-watch.js";
import { Wait } from "../../core/waits/wait.js";
import type { Operation } from "../operation.js";
import { goalOfWait } from "../wait-goal.js";

const screenOf = ({ display }: Terminal): string => display.text;
const describe = ({ source, flags }: Pattern): string => (flags === undefined ? quote(source) : `/${oneLine(source)}/`);

export const wait: Operation<"wait"> = ({ terminal, maxTokens, digest, condition: asked }, call) => {
  const goal = goalOfWait(terminal, call.caller.owner, checkCondition(asked));
  return replyAtCue(terminal, call, { maxTokens, digest, ...goal });
};

export const expect: Operation<"expect"> = async ({ terminal, patterns }, call) => {
  const wait = new Wait(terminal, call);
  const watch = new PatternWatch(wait, patterns, terminal.lastInput?.end.offset ?? 0, true);
  const found = await wait.until(() => watch.check() ?? (terminal.ended && !watch.behind ? null : undefined));
  if (!found) throw unmet(terminal, call, patterns.map(describe).join(" or "));
  return { ...found, screen: screenOf(terminal) };
};

export const waitFor: Operation<"waitFor"> = async ({ terminal, condition: asked }, call) => {
  const condition = checkCondition(asked);
  if (!condition) throw new TermcueError("invalidRequest", "There is nothing to wait for. Give a port or a URL.");
  const { cue } = await awaitOutcome(new Wait(terminal, call), { condition, from: 0, patient: true });
  if (!(await isMet(condition, cue, terminal, call))) throw unmet(terminal, call, awaited(condition));
  const exitCode = terminal.progress.exit?.exitCode ?? null;
  if (condition.exit && exitCode === null) {
    const message = `The keeper of ${quote(terminal.spec.name)} died, so its exit status is unknown. Check its log.`;
    throw new TermcueError("exitStatusUnknown", message, screenOf(terminal));
  }
  return { screen: screenOf(terminal), exitCode };
};

function awaited({ port, url, quietMs }: Condition): string {
  if (quietMs !== undefined) return `${quietMs} ms of quiet`;
  if (url !== undefined) return `an answer from ${quote(url)}`;
  return port === undefined ? "its exit" : `port ${port}`;
}

function unmet(terminal: Terminal, call: Call, what: string): TermcueError {
  const { exit } = terminal.progress;
  const name = quote(terminal.spec.name);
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
