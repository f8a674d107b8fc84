// The engine's half of exec_command and write_stdin.
import { TermcueError } from "../../protocol/errors.js";
import { DEFAULTS, LIMITS } from "../../protocol/limits.js";
import type { ExecReply } from "../../protocol/requests.js";
import { typeInput } from "../input.js";
import { obtain } from "../launch/obtain.js";
import { deliver } from "../reply.js";
import type { Context, Operation } from "../services.js";
import { firstUnread, skipped } from "../terminal/cursor.js";
import { charBudget, newest } from "../terminal/excerpt.js";
import type { Terminal } from "../terminal/terminal.js";
import { awaitOutcome } from "../waits/outcome.js";
import { Wait } from "../waits/wait.js";

export const exec: Operation<"exec"> = async ({ launch, maxTokens }, context) => {
  if (!context.call.retry) context.sessions.requireRoom(context.call.caller);
  const terminal = await obtain(launch, "exec", context);
  return endingOnAbort(terminal, context, () => yieldAtCue(terminal, { maxTokens }, context));
};

export const execWrite: Operation<"execWrite"> = ({ session, chars, ...options }, context) => {
  const { call, sessions } = context;
  const terminal = sessions.find(call.caller, session);
  const written = terminal.progress.inputKeys.includes(call.key);
  if (chars !== "" && terminal.ended && !written) {
    throw new TermcueError(
      "processFinished",
      `Session ${session} has ended and takes no input. Poll it for its output.`,
    );
  }
  if (chars !== "" && chars !== "\x03" && terminal.about.pipe) {
    const message = `The stdin of session ${session} is closed. Only "\\u0003" reaches it; for input, run it with tty: true.`;
    throw new TermcueError("notATerminal", message);
  }
  return endingOnAbort(terminal, context, async () => {
    if (chars !== "") await typeInput(terminal, { text: chars }, true, context);
    return yieldAtCue(terminal, options, context);
  });
};

export const execEnd: Operation<"execEnd"> = (_params, { call, sessions, registry }) => {
  sessions.reset(call.caller);
  return Promise.all(sessions.of(call.caller).map((terminal) => registry.kill(terminal)));
};

async function endingOnAbort<T>(terminal: Terminal, { call, registry }: Context, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } finally {
    if (call.signal.aborted && !call.caller.cutOff) await registry.kill(terminal);
  }
}

async function yieldAtCue(
  terminal: Terminal,
  { maxTokens = DEFAULTS.maxTokens, blindMs }: { maxTokens?: number; blindMs?: number },
  { call, keeper, saver, sessions }: Context,
): Promise<ExecReply> {
  const { cursors, log, echo } = terminal;
  const { owner } = call.caller;
  const known = cursors.of(owner).question;
  const outcome = await awaitOutcome(new Wait(terminal, call), keeper, { from: 0, known, blindMs });

  const to = terminal.end.offset;
  const replays = cursors.state.exitReported;
  const cursor = cursors.of(owner);
  const from = replays ? 0 : firstUnread(cursor).offset;
  const hidden = replays ? echo.within(from, to) : skipped(cursor, to, echo.within(from, to));
  const budget = Math.min(charBudget(maxTokens), replays ? LIMITS.execSessions.replayBytes : Number.POSITIVE_INFINITY);
  const { text, chars } = newest(log, from, to, hidden, budget);
  const { reply } = deliver(terminal, call, outcome, 1);
  const session = outcome.cue === "exit" ? undefined : sessions.number(terminal, call.caller);
  saver.noteChanged(terminal);
  return { ...reply, output: text, omitted: undefined, gaps: undefined, session, originalChars: chars };
}
