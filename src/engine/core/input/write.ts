// Gets input to a program: when it is ready for it, and only once.

import { promptGone, TermcueError } from "../../../protocol/errors.js";
import type { InputPart } from "../../../protocol/keeper.js";
import type { Input } from "../../../protocol/requests.js";
import { MAX_SECRETS, type Secret } from "../../../protocol/secrets.js";
import type { Call } from "../call.js";
import { secretsInText } from "../launch/secrets.js";
import type { InputTag } from "../terminal/last-input.js";
import type { DetectedPrompt, Terminal } from "../terminal/terminal.js";
import { CueWatch } from "../waits/cue-watch.js";
import { Wait } from "../waits/wait.js";
import { requireControl } from "./control.js";
import { checkInput, partsOf, typedText } from "./encode.js";

/** A program that is starting may yet switch the echo off or throw typed input away, so its first input waits for it. */
const STARTING = { quietMs: 250, maxMs: 5000 };

/** How much of an unfinished line is searched for the name of a secret. */
const LINE_SO_FAR = 256;

/** Ctrl-E and Ctrl-U. */
const CLEAR_LINE: InputPart = { text: "\x05\x15" };

export async function typeInput(terminal: Terminal, input: Input, asKeys: boolean, call: Call): Promise<void> {
  try {
    checkInput(input);
  } catch (error) {
    if (terminal.lastPrompt?.cue !== "secret" || TermcueError.from(error).code !== "unknownKey") throw error;
    throw new TermcueError("unknownKey", "That is not the name of a key. To type text, use send.");
  }
  const parts = partsOf(input, terminal, asKeys);
  const interrupts = parts.length === 1 && parts[0]?.text === "\x03";
  if (terminal.spec.pipe && interrupts) {
    requireControl(terminal, call);
    await terminal.program.interrupt();
  } else
    await write(
      terminal,
      call,
      (at) => guardSecret(partsOf(input, terminal, asKeys, at), input, terminal, at),
      interrupts && terminal.progress.rawBytes > 0,
    );
}

/** Text after a `secret` cue is taken for the password, and must not land at whatever has replaced that prompt. */
function guardSecret(
  parts: InputPart[],
  { text = "" }: Input,
  { cursors, progress }: Terminal,
  at?: DetectedPrompt,
): InputPart[] {
  if (cursors.state.secretAt !== progress.inputs || !/\P{Cc}/u.test(text)) return parts;
  if (at && at.cue !== "secret") throw promptGone();
  return parts.map((part) => ({ ...part, secret: true }));
}

/** Writes once for each call, however often the call is retried. */
export async function write(
  terminal: Terminal,
  call: Call,
  build: (at?: DetectedPrompt) => InputPart[],
  urgent = false,
): Promise<void> {
  if (call.earlier.typed) return;
  requireControl(terminal, call);
  const at = await currentCue(terminal, urgent, call);
  call.check?.();
  requireControl(terminal, call);
  const built = build(terminal.program.isWriting ? undefined : at);
  if (built.length === 0) return;
  const parts = terminal.shell?.hasStrayText(terminal.display.beforeCursor) ? [CLEAR_LINE, ...built] : built;
  const tag: InputTag = {
    key: call.key,
    owner: call.caller.owner,
    asked: at !== undefined,
    certain: at?.evidence === "kernel",
  };
  const secrets = secretsTyped(built, terminal);
  const probe = await terminal.program.write({ parts, tag, until: "probe", secrets });
  call.probed = probe && { probe, seq: terminal.progress.seq };
}

/** The secrets that an input gives away. Absent if there are none, which keeps the usual message small. */
function secretsTyped(parts: InputPart[], { spec, isPersonal, lastInput, display }: Terminal): Secret[] | undefined {
  if (spec.unmasked || isPersonal) return undefined;
  // An earlier input may have typed the name, and this one only the value.
  const begun = lastInput && !lastInput.entered && !display.alternate ? display.transcript.beforeCursor() : "";
  const secrets = secretsInText(begun.slice(-LINE_SO_FAR) + typedText(parts));
  return secrets.length > 0 ? secrets.slice(0, MAX_SECRETS.typed) : undefined;
}

/** Whether the program is asking now, which decides how input is written and what counts as its echo. */
async function currentCue(terminal: Terminal, urgent: boolean, call: Call): Promise<DetectedPrompt | undefined> {
  const { prompt, lastPrompt, progress, shell } = terminal;
  if (prompt) return prompt;
  const starting = !urgent && progress.inputs === 0 && !lastPrompt && !terminal.spec.pipe;
  // A shell that has just marked its prompt is about to read.
  const prompting = shell?.state.phase === "untouched" || shell?.state.phase === "starting";
  const waitedMs = prompting ? 0 : starting ? Date.now() - terminal.spec.createdAt : STARTING.maxMs;
  const wait = new Wait(terminal, call, performance.now() + STARTING.maxMs - waitedMs);
  const cues = new CueWatch(wait);
  const found = await wait.until(async () => {
    const seen = await cues.check();
    const asleep = !shell && !cues.probed?.runnable && wait.hasLasted(terminal.activeAt, STARTING.quietMs);
    return seen ?? (terminal.ended || asleep ? null : undefined);
  });
  return found ?? undefined;
}
