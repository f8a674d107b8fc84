import type { DigestMode } from "../../../protocol/requests.js";
import type { Reply } from "../../../protocol/types.js";
import type { Call } from "../call.js";
import { improveExcerpt } from "../log/digests.js";
import type { Terminal } from "../terminal/terminal.js";
import { isMet } from "../waits/conditions.js";
import { awaitOutcome, type Goal, type Outcome } from "../waits/outcome.js";
import { overtakenCommand } from "../waits/own-command.js";
import { Wait } from "../waits/wait.js";
import { withOlderRounds } from "./older-rounds.js";
import { deliver, endsRound } from "./reply.js";

export type ReplyGoal = Goal & { maxTokens?: number; digest?: DigestMode };

/** Waits for the next cue or for the goal's condition, and makes the reply. */
export async function replyAtCue(terminal: Terminal, call: Call, goal: ReplyGoal): Promise<Reply> {
  terminal.cursors.join(call.caller.owner, terminal.progress.seq);
  return replyTo(terminal, call, await awaitOutcome(new Wait(terminal, call), goal), goal);
}

/** Makes the reply for a wait that has ended. */
export async function replyTo(terminal: Terminal, call: Call, found: Outcome, goal: ReplyGoal): Promise<Reply> {
  const met = goal.condition && (await isMet(goal.condition, found.cue, terminal, call));
  // Another caller's input may have come in since the wait last looked.
  const command = met ? undefined : overtakenCommand(terminal, call);
  const outcome = command ? { cue: "done" as const, command } : found;
  const isRound = endsRound(terminal, outcome);
  const { reply, slice, producer, older } = deliver(terminal, call, outcome, goal.maxTokens);
  if (met !== undefined) reply.met = met;
  // A digest of several rounds would keep the errors of an old one, and drop the line that says they are mended.
  if (!goal.digest || reply.screen !== undefined || (isRound && !reply.omitted)) return withOlderRounds(reply, older);
  const request = { mode: goal.digest, maxTokens: older?.restTokens ?? goal.maxTokens, signal: call.signal };
  const better = await improveExcerpt(terminal, slice, reply, producer, request);
  terminal.releaseLog();
  return withOlderRounds({ ...reply, ...(better.digested && { omitted: undefined }), ...better }, older);
}
