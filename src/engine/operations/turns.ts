// Typing into a terminal and waiting for its cue.
import { quote, TermcueError } from "../../protocol/errors.js";
import type { InputPart } from "../../protocol/keeper.js";
import type { Input } from "../../protocol/requests.js";
import type { Reply } from "../../protocol/types.js";
import { textOf } from "../../screen/view.js";
import { checkSize } from "../launch/checks.js";
import { deliver } from "../reply.js";
import type { Context, Operation } from "../services.js";
import type { InputTag, Sighting, Terminal } from "../terminal/terminal.js";
import { checkInput, commandParts, partsOf } from "../typing.js";
import { CueWatch } from "../waits/cue-watch.js";
import { awaitOutcome, checkCondition, type Goal } from "../waits/outcome.js";
import { Wait } from "../waits/wait.js";

/** A program that is starting may yet switch the echo off or throw typed input away, so its first input waits for it. */
const STARTING = { quietMs: 250, maxMs: 5000 };
/** When `type` and `press` stop waiting for a program that stays busy. */
const TYPING = { quietMs: 1000, maxMs: 5000 };

export async function replyAtCue(
  terminal: Terminal,
  goal: Goal & { maxTokens?: number },
  { call, keeper, saver }: Context,
): Promise<Reply> {
  if (terminal.cursors.join(call.caller.owner, terminal.progress.seq)) saver.noteChanged(terminal);
  const outcome = await awaitOutcome(new Wait(terminal, call), keeper, goal);
  const reply = deliver(terminal, call, outcome, goal.maxTokens);
  saver.noteChanged(terminal);
  const { condition } = goal;
  if (!condition) return reply;
  const byExit = condition.exit || condition.quietMs !== undefined;
  return {
    ...reply,
    met: outcome.cue === "match" || outcome.cue === "listening" || (byExit && outcome.cue === "exit"),
  };
}

export const wait: Operation<"wait"> = ({ terminal, maxTokens, ...options }, context) => {
  const condition = checkCondition(options.condition);
  const { caller, key, retry } = context.call;
  const own = terminal.cursors.replyPlace(caller.owner, key);
  // The answer that a retry stands in for may have told of the question, and never arrived.
  const known = condition && !retry ? terminal.cursors.state.question : own.question;
  return replyAtCue(terminal, { condition, maxTokens, from: own.at.offset, known }, context);
};

export const send: Operation<"send"> = async ({ terminal, input, maxTokens, ...options }, context) => {
  const condition = checkCondition(options.condition);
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
  return { screen: textOf(terminal.display.screen.current()) };
};

export const run: Operation<"run"> = async ({ terminal, command, maxTokens, ...options }, context) => {
  const { shell, about, display } = terminal;
  const condition = checkCondition(options.condition);
  checkInput({ text: command });
  if (!shell) {
    const remedy = "Send it the text instead, or open a terminal without a command to get a bash, zsh or fish.";
    throw new TermcueError("notAShell", `${quote(about.name)} is not a termcue shell. ${remedy}`);
  }
  await write(terminal, context, (at) => {
    if (at && shell.isFree(display.beforeCursor)) return commandParts(command, terminal);
    const doing = shell.state.phase === "running" ? "is running a command" : "is not at an empty prompt";
    const message = `The shell ${quote(about.name)} ${doing}. Wait for it, send it input, or press Ctrl+C.`;
    throw new TermcueError("busy", message, textOf(display.screen.current()));
  });
  return replyAtCue(terminal, { condition, maxTokens, from: terminal.lastInput?.end.offset ?? 0 }, context);
};

export const resize: Operation<"resize"> = async ({ terminal, cols, rows }, { keeper }) => {
  const size = checkSize({ cols, rows });
  requireRunning(terminal);
  terminal.sent++;
  await keeper.ask("resize", { id: terminal.id, size });
  return terminal.info;
};

async function typeInput(terminal: Terminal, input: Input, asKeys: boolean, context: Context): Promise<void> {
  try {
    checkInput(input);
  } catch (error) {
    if (terminal.sighting?.cue !== "secret" || TermcueError.from(error).code !== "unknownKey") throw error;
    throw new TermcueError("unknownKey", "That is not the name of a key. To type text, use send.");
  }
  const parts = partsOf(input, terminal, asKeys);
  const interrupts = parts.length === 1 && parts[0]?.text === "\x03";
  if (terminal.about.pipe && interrupts) {
    requireRunning(terminal);
    await context.keeper.ask("interrupt", { id: terminal.id });
  } else
    await write(
      terminal,
      context,
      (at) => partsOf(input, terminal, asKeys, at),
      interrupts && terminal.progress.rawBytes > 0,
    );
}

/** Writes once for each call, however often the call is retried. */
async function write(
  terminal: Terminal,
  context: Context,
  build: (at?: Sighting) => InputPart[],
  urgent = false,
): Promise<void> {
  const { call, keeper } = context;
  if (terminal.progress.inputKeys.includes(call.key)) return;
  requireRunning(terminal);
  const at = await currentCue(terminal, urgent, context);
  requireRunning(terminal);
  const parts = build(terminal.typing ? undefined : at);
  if (parts.length === 0) return;
  const tag: InputTag = { key: call.key, asked: at !== undefined };
  terminal.sent++;
  terminal.typing++;
  await keeper.ask("write", { id: terminal.id, parts, tag }).finally(() => terminal.typing--);
}

/** Whether the program is asking now, which decides how input is written and what counts as its echo. */
async function currentCue(
  terminal: Terminal,
  urgent: boolean,
  { call, keeper }: Context,
): Promise<Sighting | undefined> {
  const { sighting, progress, shell } = terminal;
  if (sighting?.seq === progress.seq) return sighting;
  const starting = !urgent && progress.inputs === 0 && !sighting && !terminal.about.pipe;
  // A shell that has just marked its prompt is about to read.
  const prompting = shell?.state.phase === "untouched" || shell?.state.phase === "starting";
  const waitedMs = prompting ? 0 : starting ? Date.now() - terminal.about.createdAt : STARTING.maxMs;
  const wait = new Wait(terminal, call, performance.now() + STARTING.maxMs - waitedMs);
  const cues = new CueWatch(wait, keeper);
  const found = await wait.until(async () => {
    const seen = await cues.check();
    const asleep = !shell && !cues.facts?.runnable && wait.hasLasted(terminal.activeAt, STARTING.quietMs);
    return seen ?? (terminal.ended || asleep ? null : undefined);
  });
  return found ?? undefined;
}

function requireRunning({ progress, about, display }: Terminal): void {
  if (!progress.exit) return;
  const status = progress.exit.signal ?? progress.exit.exitCode ?? "status unknown";
  const message = `The program in ${quote(about.name)} has ended (${status}). Read its output, or open it again.`;
  throw new TermcueError("processFinished", message, textOf(display.screen.current()));
}
