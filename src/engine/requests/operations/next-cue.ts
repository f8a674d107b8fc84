// Waiting for a cue on behalf of an agent that is to be woken. The cue and the output stay for its next reply.

import { checkCondition } from "../../core/waits/conditions.js";
import { awaitOutcome } from "../../core/waits/outcome.js";
import { Wait } from "../../core/waits/wait.js";
import { eventOf, standingCue, wasAnnounced } from "../news.js";
import type { Operation } from "../operation.js";
import { goalOfWait } from "../wait-goal.js";

export const nextCue: Operation<"nextCue"> = async ({ terminal, condition }, call) => {
  const { owner } = call.caller;
  const goal = { ...goalOfWait(terminal, owner, checkCondition(condition)), onlyNew: true };
  const standing = standingCue(terminal, owner);
  if (standing && wasAnnounced(terminal, owner, standing.key)) {
    const { cue } = standing.event;
    if (cue === "exit" || (cue === "done" && !standing.reported)) return null;
    goal.known = terminal.prompt?.question;
  }
  return eventOf(terminal, await awaitOutcome(new Wait(terminal, call), goal));
};
