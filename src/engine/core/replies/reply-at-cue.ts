import type { DigestMode } from "../../../protocol/requests.js";
import type { Reply } from "../../../protocol/types.js";
import type { Call } from "../call.js";
import { improveExcerpt } from "../log/digests.js";
import type { Terminal } from "../terminal/terminal.js";
import { isMet } from "../waits/conditions.js";
import { awaitOutcome, type Goal, type Outcome } from "../waits/outcome.js";
import { overtakenCommand } from "../waits/own-command.js";
import { Wait } from "../waits/wait.js";
import { deliver } from "./reply.js";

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
  const { maxTokens, digest: mode } = goal;
  const { reply, slice, producer } = deliver(terminal, call, outcome, maxTokens);
  if (met !== undefined) reply.met = met;
  if (!mode || reply.screen !== undefined) return reply;
  const better = await improveExcerpt(terminal, slice, reply, producer, { mode, maxTokens, signal: call.signal });
  terminal.releaseLog();
  return better.digested ? { ...reply, omitted: undefined, ...better } : { ...reply, ...better };
}
