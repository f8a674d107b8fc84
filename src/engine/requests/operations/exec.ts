// The engine's half of exec_command and write_stdin.

import { TermcueError } from "../../../protocol/errors.js";
import { DEFAULTS, LIMITS } from "../../../protocol/limits.js";
import type { ExecReply } from "../../../protocol/requests.js";
import type { Call } from "../../core/call.js";
import { typeInput } from "../../core/input/write.js";
import { charBudget, newest } from "../../core/log/excerpt.js";
import { deliver } from "../../core/replies/reply.js";
import { firstUnread, skipped } from "../../core/terminal/cursor.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { awaitOutcome } from "../../core/waits/outcome.js";
import { Wait } from "../../core/waits/wait.js";
import type { ExecSessions } from "../exec-sessions.js";
import { obtain, type StartServices } from "../obtain.js";
import type { Operation } from "../operation.js";

export const exec: Operation<"exec", StartServices | "execSessions"> = async (
  { launch, maxTokens },
  call,
  services,
) => {
  const { execSessions } = services;
  if (!call.earlier.started) execSessions.requireRoom(call.caller);
  const terminal = await obtain(launch, "exec", call, services);
  return endingOnAbort(terminal, call, () => yieldAtCue(terminal, { maxTokens }, call, execSessions));
};

export const execWrite: Operation<"execWrite", "execSessions"> = (
  { session, chars, ...options },
  call,
  { execSessions },
) => {
  const terminal = execSessions.find(call.caller, session);
  if (chars !== "" && terminal.ended && !call.earlier.typed) {
    throw new TermcueError(
      "processFinished",
      `Session ${session} has ended and takes no input. Poll it for its output.`,
    );
  }
  if (chars !== "" && chars !== "\x03" && terminal.spec.pipe) {
    const message = `The stdin of session ${session} is closed. Only "\\u0003" reaches it; for input, run it with tty: true.`;
    throw new TermcueError("notATerminal", message);
  }
  return endingOnAbort(terminal, call, async () => {
    if (chars !== "") await typeInput(terminal, { text: chars }, true, call);
    return yieldAtCue(terminal, options, call, execSessions);
  });
};

export const execEnd: Operation<"execEnd", "execSessions"> = (_params, call, { execSessions }) => {
  execSessions.reset(call.caller);
  return Promise.all(execSessions.of(call.caller).map((terminal) => terminal.kill()));
};

async function endingOnAbort<T>(terminal: Terminal, call: Call, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } finally {
    if (call.signal.aborted && !call.caller.cutOff) await terminal.kill();
  }
}

async function yieldAtCue(
  terminal: Terminal,
  { maxTokens = DEFAULTS.maxTokens, blindMs }: { maxTokens?: number; blindMs?: number },
  call: Call,
  execSessions: ExecSessions,
): Promise<ExecReply> {
  const { cursors, log, echo } = terminal;
  const { owner } = call.caller;
  const known = cursors.of(owner).question;
  const outcome = await awaitOutcome(new Wait(terminal, call), { from: 0, known, blindMs, finishing: true });

  const to = terminal.end.offset;
  const replays = cursors.state.exitReported;
  const cursor = cursors.of(owner);
  const from = replays ? 0 : firstUnread(cursor).offset;
  const hidden = replays ? echo.within(from, to) : skipped(cursor, to, echo.within(from, to));
  const budget = Math.min(charBudget(maxTokens), replays ? LIMITS.execSessions.replayBytes : Number.POSITIVE_INFINITY);
  const { text, chars } = newest(log, from, to, hidden, budget);
  const { reply } = deliver(terminal, call, outcome, 1);
  const session = outcome.cue === "exit" ? undefined : execSessions.number(terminal, call.caller);
  return { ...reply, output: text, omitted: undefined, gaps: undefined, session, originalChars: chars };
}
