// Typing into a terminal and waiting for its cue.
import { quote, TermcueError } from "../../protocol/errors.js";
import type { Reply } from "../../protocol/types.js";
import { requireControl, typeInput, write } from "../input.js";
import { checkSize } from "../launch/checks.js";
import { deliver } from "../reply.js";
import type { Context, Operation } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { checkInput, commandParts } from "../typing.js";
import { CueWatch } from "../waits/cue-watch.js";
import { awaitOutcome, checkCondition, type Goal } from "../waits/outcome.js";
import { Wait } from "../waits/wait.js";
import { isMet } from "./conditions.js";

/** When `type` and `press` stop waiting for a program that stays busy. */
const TYPING = { quietMs: 1000, maxMs: 5000 };

export async function replyAtCue(
  terminal: Terminal,
  goal: Goal & { maxTokens?: number },
  { call, keeper, saver }: Context,
): Promise<Reply> {
  if (terminal.cursors.join(call.caller.owner, terminal.progress.seq)) saver.noteChanged(terminal);
  const outcome = await awaitOutcome(new Wait(terminal, call), keeper, goal);
  const met = goal.condition && (await isMet(goal.condition, outcome.cue, terminal, call));
  const reply = deliver(terminal, call, outcome, goal.maxTokens);
  saver.noteChanged(terminal);
  return met === undefined ? reply : { ...reply, met };
}

export const wait: Operation<"wait"> = ({ terminal, maxTokens, condition: asked }, context) => {
  const condition = checkCondition(asked);
  const { caller, key } = context.call;
  const own = terminal.cursors.replyPlace(caller.owner, key);
  const known = condition && !terminal.cursors.wasAnswered(key) ? terminal.cursors.state.question : own.question;
  return replyAtCue(terminal, { condition, maxTokens, from: own.at.offset, known }, context);
};

export const send: Operation<"send"> = async ({ terminal, input, maxTokens, condition: asked }, context) => {
  const condition = checkCondition(asked);
  await typeInput(terminal, input, false, context);
  return replyAtCue(terminal, { condition, maxTokens, from: terminal.lastInput?.end.offset ?? 0 }, context);
};

export const type: Operation<"type"> = async ({ terminal, input }, context) => {
  await typeInput(terminal, input, true, context);
  const wait = new Wait(terminal, context.call, performance.now() + TYPING.maxMs);
  const cues = new CueWatch(wait, context.keeper);
  await wait.until(async () => {
    const sighting = await cues.check();
    if (sighting) terminal.cursors.state.question = sighting.question;
    return (
      sighting || terminal.ended || (!wait.midFrame && wait.hasLasted(terminal.activeAt, TYPING.quietMs)) || undefined
    );
  });
  return { screen: terminal.display.text };
};

export const run: Operation<"run"> = async ({ terminal, command, maxTokens, condition: asked }, context) => {
  const { shell, about, display } = terminal;
  const condition = checkCondition(asked);
  checkInput({ text: command });
  if (!shell) {
    const remedy = "Send it the text instead, or open a terminal without a command to get a bash, zsh or fish.";
    throw new TermcueError("notAShell", `${quote(about.name)} is not a termcue shell. ${remedy}`);
  }
  await write(terminal, context, (at) => {
    if (at && shell.isFree(display.beforeCursor)) return commandParts(command, terminal);
    const doing = shell.state.phase === "running" ? "is running a command" : "is not at an empty prompt";
    const message = `The shell ${quote(about.name)} ${doing}. Wait for it, send it input, or press Ctrl+C.`;
    throw new TermcueError("busy", message, display.text);
  });
  return replyAtCue(terminal, { condition, maxTokens, from: terminal.lastInput?.end.offset ?? 0 }, context);
};

export const resize: Operation<"resize"> = async ({ terminal, cols, rows }, context) => {
  const size = checkSize({ cols, rows });
  requireControl(terminal, context);
  terminal.sent++;
  await context.keeper.ask("resize", { id: terminal.id, size });
  return terminal.info;
};
