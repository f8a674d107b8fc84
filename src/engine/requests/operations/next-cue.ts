// Waiting for a cue on behalf of an agent that is to be woken. The cue and the output stay for its next reply.

import type { TerminalEvent } from "../../../protocol/news.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { checkCondition } from "../../core/waits/conditions.js";
import { awaitOutcome, type Outcome } from "../../core/waits/outcome.js";
import { Wait } from "../../core/waits/wait.js";
import { collected, standingCue } from "../news.js";
import type { Operation } from "../operation.js";
import { goalOfWait } from "../wait-goal.js";

export const nextCue: Operation<"nextCue"> = async ({ terminal, condition }, call) => {
  const { owner } = call.caller;
  const goal = { ...goalOfWait(terminal, owner, checkCondition(condition)), onlyNew: true };
  const standing = standingCue(terminal, owner);
  const announced = terminal.cursors.find(owner)?.announced;
  if (standing && (announced === standing.key || announced === collected(standing.key))) {
    const { cue } = standing.event;
    if (cue === "exit" || (cue === "done" && !standing.reported)) return null;
    goal.known = terminal.prompt?.question;
  }
  return eventOf(terminal, await awaitOutcome(new Wait(terminal, call), goal));
};

function eventOf({ spec: { name }, progress, shell }: Terminal, outcome: Outcome): TerminalEvent {
  const { cue } = outcome;
  if (cue === "exit") return { name, cue, exitCode: progress.exit?.exitCode ?? undefined };
  if ("command" in outcome) return { name, cue, exitCode: outcome.command.end.exitCode ?? undefined };
  return { name, cue, exitCode: cue === "done" ? shell?.state.exitCode : undefined };
}
