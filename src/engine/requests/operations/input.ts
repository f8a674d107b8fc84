// Typing into a terminal, and waiting for its cue.

import { quote, TermcueError } from "../../../protocol/errors.js";
import type { Call } from "../../core/call.js";
import { checkInput, commandParts } from "../../core/input/encode.js";
import { typeInput, write } from "../../core/input/write.js";
import { withReceipt } from "../../core/replies/receipts.js";
import { replyAtCue } from "../../core/replies/reply-at-cue.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { checkCondition } from "../../core/waits/conditions.js";
import { CueWatch } from "../../core/waits/cue-watch.js";
import { Wait } from "../../core/waits/wait.js";
import type { Operation } from "../operation.js";

/** When `type` and `press` stop waiting for a program that stays busy. */
const TYPING = { quietMs: 1000, maxMs: 5000 };

/** Call it before typing: another owner's reply may come between the input and the wait. */
function join({ cursors, progress }: Terminal, call: Call): void {
  cursors.join(call.caller.owner, progress.seq);
}

/** Where the output that follows a call's input begins, even if others have typed since. */
function afterInput({ progress, lastInput, recorder }: Terminal, call: Call): number {
  const last = lastInput?.end.offset ?? 0;
  if (progress.inputKeys.at(-1) === call.key) return last;
  return Math.min(last, recorder?.commandOf(call.key)?.from.offset ?? last);
}

export const send: Operation<"send"> = async ({ terminal, input, maxTokens, digest, condition: asked }, call) => {
  const condition = checkCondition(asked);
  join(terminal, call);
  await typeInput(terminal, input, false, call);
  return replyAtCue(terminal, call, { condition, maxTokens, digest, from: afterInput(terminal, call) });
};

export const type: Operation<"type"> = async ({ terminal, input }, call) => {
  await typeInput(terminal, input, true, call);
  const wait = new Wait(terminal, call, performance.now() + TYPING.maxMs);
  const cues = new CueWatch(wait);
  const found = await wait.until(async () => {
    const detected = await cues.check();
    return (
      detected || terminal.ended || (!wait.midFrame && wait.hasLasted(terminal.activeAt, TYPING.quietMs)) || undefined
    );
  });
  if (typeof found === "object") {
    withReceipt(terminal, call, (state) => {
      const anyQuestion = { before: state.question, after: found.question };
      state.question = found.question;
      return { key: call.key, owner: call.caller.owner, seq: terminal.progress.seq, spans: [], anyQuestion };
    });
  }
  return { screen: terminal.display.text };
};

export const run: Operation<"run"> = async ({ terminal, command, maxTokens, digest, condition: asked }, call) => {
  const { shell, spec, display } = terminal;
  const condition = checkCondition(asked);
  checkInput({ text: command });
  if (!shell) {
    const remedy = "Send it the text instead, or open a terminal without a command to get a bash, zsh or fish.";
    throw new TermcueError("notAShell", `${quote(spec.name)} is not a termcue shell. ${remedy}`);
  }
  join(terminal, call);
  await write(terminal, call, (at) => {
    if (at && shell.isFree(display.beforeCursor)) return commandParts(command, terminal);
    const doing = shell.state.phase === "running" ? "is running a command" : "is not at an empty prompt";
    const message = `The shell ${quote(spec.name)} ${doing}. Wait for it, send it input, or press Ctrl+C.`;
    throw new TermcueError("busy", message, display.text);
  });
  return replyAtCue(terminal, call, {
    condition,
    maxTokens,
    digest,
    from: afterInput(terminal, call),
    finishing: true,
  });
};
