// Gets input to a program: when it is ready for it, and only once.
import { promptGone, quote, TermcueError } from "../protocol/errors.js";
import type { InputPart } from "../protocol/keeper.js";
import type { Input } from "../protocol/requests.js";
import { MAX_SECRETS, type Secret } from "../protocol/secrets.js";
import { secretsInText } from "./launch/secrets.js";
import type { Context } from "./services.js";
import type { InputTag } from "./terminal/last-input.js";
import type { Sighting, Terminal } from "./terminal/terminal.js";
import { checkInput, partsOf, typedText } from "./typing.js";
import { CueWatch } from "./waits/cue-watch.js";
import { Wait } from "./waits/wait.js";

/** A program that is starting may yet switch the echo off or throw typed input away, so its first input waits for it. */
const STARTING = { quietMs: 250, maxMs: 5000 };

/** How much of an unfinished line is searched for the name of a secret. */
const LINE_SO_FAR = 256;

/** Ctrl-E and Ctrl-U. */
const CLEAR_LINE: InputPart = { text: "\x05\x15" };

export async function typeInput(terminal: Terminal, input: Input, asKeys: boolean, context: Context): Promise<void> {
  try {
    checkInput(input);
  } catch (error) {
    if (terminal.sighting?.cue !== "secret" || TermcueError.from(error).code !== "unknownKey") throw error;
    throw new TermcueError("unknownKey", "That is not the name of a key. To type text, use send.");
  }
  const parts = partsOf(input, terminal, asKeys);
  const interrupts = parts.length === 1 && parts[0]?.text === "\x03";
  if (terminal.about.pipe && interrupts) {
    requireControl(terminal, context);
    await context.keeper.ask("interrupt", { id: terminal.id });
  } else
    await write(
      terminal,
      context,
      (at) => guardSecret(partsOf(input, terminal, asKeys, at), input, terminal, at),
      interrupts && terminal.progress.rawBytes > 0,
    );
}

/** Text after a `secret` cue is taken for the password, and must not land at whatever has replaced that prompt. */
function guardSecret(
  parts: InputPart[],
  { text = "" }: Input,
  { cursors, progress }: Terminal,
  at?: Sighting,
): InputPart[] {
  if (cursors.state.secretAt !== progress.inputs || !/\P{Cc}/u.test(text)) return parts;
  if (at && at.cue !== "secret") throw promptGone();
  return parts.map((part) => ({ ...part, secret: true }));
}

/** Writes once for each call, however often the call is retried. */
export async function write(
  terminal: Terminal,
  context: Context,
  build: (at?: Sighting) => InputPart[],
  urgent = false,
): Promise<void> {
  const { call, keeper } = context;
  if (terminal.progress.inputKeys.includes(call.key)) return;
  requireControl(terminal, context);
  const at = await currentCue(terminal, urgent, context);
  call.check?.();
  requireControl(terminal, context);
  const built = build(terminal.typing ? undefined : at);
  if (built.length === 0) return;
  const parts = terminal.shell?.hasStrayText(terminal.display.beforeCursor) ? [CLEAR_LINE, ...built] : built;
  const tag: InputTag = {
    key: call.key,
    owner: call.caller.owner,
    asked: at !== undefined,
    certain: at?.evidence === "kernel",
  };
  const secrets = secretsTyped(built, terminal);
  const sent = ++terminal.sent;
  terminal.typing++;
  const facts = await keeper
    .ask("write", { id: terminal.id, parts, tag, until: "probe", secrets })
    .finally(() => terminal.typing--);
  call.probed = facts && { facts, sent, seq: terminal.progress.seq };
}

/** The secrets that an input gives away. Absent if there are none, which keeps the usual message small. */
function secretsTyped(parts: InputPart[], { about, lastInput, display }: Terminal): Secret[] | undefined {
  if (about.unmasked || about.personal) return undefined;
  // An earlier input may have typed the name, and this one only the value.
  const begun = lastInput && !lastInput.entered && !display.alternate ? display.transcript.beforeCursor() : "";
  const secrets = secretsInText(begun.slice(-LINE_SO_FAR) + typedText(parts));
  return secrets.length > 0 ? secrets.slice(0, MAX_SECRETS.typed) : undefined;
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

/** The program runs, and is this caller's to type into. */
export function requireControl(terminal: Terminal, { call, access }: Context): void {
  requireRunning(terminal);
  if (!terminal.control || access.isPersonAt(call.caller, terminal)) return;
  const message = `A person has control of ${quote(terminal.about.name)}, so nothing was sent. Wait on it until they hand back.`;
  throw new TermcueError("userControlsPane", message);
}

export function requireRunning({ progress, about, display }: Terminal): void {
  if (!progress.exit) return;
  const status = progress.exit.signal ?? progress.exit.exitCode ?? "status unknown";
  const message = `The program in ${quote(about.name)} has ended (${status}). Read its output, or open it again.`;
  throw new TermcueError("processFinished", message, display.text);
}
