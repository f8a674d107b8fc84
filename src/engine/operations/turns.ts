// Typing into a terminal and waiting for its cue.
import { quote, TermcueError } from "../../protocol/errors.js";
import type { DigestMode } from "../../protocol/requests.js";
import type { Reply } from "../../protocol/types.js";
import { requireControl, typeInput, write } from "../input.js";
import { checkSize } from "../launch/checks.js";
import { deliver } from "../reply.js";
import type { Context, Operation } from "../services.js";
import { firstUnread } from "../terminal/cursor.js";
import { improveExcerpt } from "../terminal/digests.js";
import { keepReceipt } from "../terminal/receipts.js";
import type { Terminal } from "../terminal/terminal.js";
import { checkInput, commandParts } from "../typing.js";
import { CueWatch } from "../waits/cue-watch.js";
import { awaitOutcome, checkCondition, type Goal } from "../waits/outcome.js";
import { overtakenCommand } from "../waits/own-command.js";
import { Wait } from "../waits/wait.js";
import { isMet } from "./conditions.js";

/** When `type` and `press` stop waiting for a program that stays busy. */
const TYPING = { quietMs: 1000, maxMs: 5000 };

export async function replyAtCue(
  terminal: Terminal,
  goal: Goal & { maxTokens?: number; digest?: DigestMode },
  context: Context,
): Promise<Reply> {
  const { call, keeper, saver } = context;
  join(terminal, context);
  const found = await awaitOutcome(new Wait(terminal, call), keeper, goal);
  const met = goal.condition && (await isMet(goal.condition, found.cue, terminal, call));
  // Another caller's input may have come in since the wait last looked.
  const command = met ? undefined : overtakenCommand(terminal, call);
  const outcome = command ? { cue: "done" as const, command } : found;
  const { maxTokens, digest: mode } = goal;
  const { reply, stretch, producer } = deliver(terminal, call, outcome, maxTokens);
  saver.noteChanged(terminal);
  if (met !== undefined) reply.met = met;
  if (!mode || reply.screen !== undefined) return reply;
  const better = await improveExcerpt(terminal, stretch, reply, producer, { mode, maxTokens, signal: call.signal });
  return better.digested ? { ...reply, omitted: undefined, ...better } : { ...reply, ...better };
}

/** Call it before typing too: another owner's reply may come between the input and the wait. */
function join(terminal: Terminal, { call, saver }: Context): void {
  if (terminal.cursors.join(call.caller.owner, terminal.progress.seq)) saver.noteChanged(terminal);
}

/** Where the output that follows a call's input begins, even if others have typed since. */
function afterInput({ progress, lastInput, recorder }: Terminal, { call }: Context): number {
  const last = lastInput?.end.offset ?? 0;
  if (progress.inputKeys.at(-1) === call.key) return last;
  return Math.min(last, recorder?.commandOf(call.key)?.from.offset ?? last);
}

export const wait: Operation<"wait"> = ({ terminal, maxTokens, digest, condition: asked }, context) => {
  const condition = checkCondition(asked);
  const own = terminal.cursors.of(context.call.caller.owner);
  const known = condition ? terminal.cursors.state.question : own.question;
  return replyAtCue(terminal, { condition, maxTokens, digest, from: firstUnread(own).offset, known }, context);
};

export const send: Operation<"send"> = async ({ terminal, input, maxTokens, digest, condition: asked }, context) => {
  const condition = checkCondition(asked);
  join(terminal, context);
  await typeInput(terminal, input, false, context);
  return replyAtCue(terminal, { condition, maxTokens, digest, from: afterInput(terminal, context) }, context);
};

export const type: Operation<"type"> = async ({ terminal, input }, context) => {
  await typeInput(terminal, input, true, context);
  const { call, keeper } = context;
  const wait = new Wait(terminal, call, performance.now() + TYPING.maxMs);
  const cues = new CueWatch(wait, keeper);
  const found = await wait.until(async () => {
    const sighting = await cues.check();
    return (
      sighting || terminal.ended || (!wait.midFrame && wait.hasLasted(terminal.activeAt, TYPING.quietMs)) || undefined
    );
  });
  if (typeof found === "object") {
    const { cursors, progress } = terminal;
    const anyQuestion = { before: cursors.state.question, after: found.question };
    keepReceipt(terminal, call, { key: call.key, owner: call.caller.owner, seq: progress.seq, spans: [], anyQuestion });
    cursors.state.question = found.question;
  }
  return { screen: terminal.display.text };
};

export const run: Operation<"run"> = async ({ terminal, command, maxTokens, digest, condition: asked }, context) => {
  const { shell, about, display } = terminal;
  const condition = checkCondition(asked);
  checkInput({ text: command });
  if (!shell) {
    const remedy = "Send it the text instead, or open a terminal without a command to get a bash, zsh or fish.";
    throw new TermcueError("notAShell", `${quote(about.name)} is not a termcue shell. ${remedy}`);
  }
  join(terminal, context);
  await write(terminal, context, (at) => {
    if (at && shell.isFree(display.beforeCursor)) return commandParts(command, terminal);
    const doing = shell.state.phase === "running" ? "is running a command" : "is not at an empty prompt";
    const message = `The shell ${quote(about.name)} ${doing}. Wait for it, send it input, or press Ctrl+C.`;
    throw new TermcueError("busy", message, display.text);
  });
  return replyAtCue(terminal, { condition, maxTokens, digest, from: afterInput(terminal, context) }, context);
};

export const resize: Operation<"resize"> = async ({ terminal, cols, rows }, context) => {
  const size = checkSize({ cols, rows });
  requireControl(terminal, context);
  terminal.sizeBeforeFit = undefined;
  context.saver.noteChanged(terminal);
  terminal.sent++;
  await context.keeper.ask("resize", { id: terminal.id, size });
  return terminal.info;
};
