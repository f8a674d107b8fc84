import { DEFAULTS } from "../../../protocol/limits.js";
import type { Reply } from "../../../protocol/types.js";
import type { Position } from "../../../screen/transcript.js";
import { viewOf } from "../../../screen/view.js";
import type { Call } from "../call.js";
import type { Producer } from "../log/digests.js";
import { excerpt, type LogSlice } from "../log/excerpt.js";
import { lineNumber } from "../log/line-numbers.js";
import { maskedIn } from "../log/masks.js";
import { type CommandRecord, type FinishedCommand, isOwnedBy } from "../terminal/commands.js";
import { advance, earlier, firstUnread, skipped } from "../terminal/cursor.js";
import type { CursorsState } from "../terminal/cursors.js";
import { hasTextBelowCursor, isFullScreen } from "../terminal/full-screen.js";
import type { Receipt } from "../terminal/receipt.js";
import type { Terminal } from "../terminal/terminal.js";
import type { Outcome } from "../waits/outcome.js";
import { commandFields, currentCommand, overtakenCommand } from "../waits/own-command.js";
import { type OlderRounds, olderRounds } from "./older-rounds.js";
import { withReceipt } from "./receipts.js";

/** A longer line before the cursor is output, of which only the end is the prompt. */
const PROMPT_CHARS = 300;

/**
 * Tells the caller how its wait ended and what it has not seen yet, and moves its cursor past that. With `older`, the
 * reply and the slice hold only a watcher's newest rounds.
 */
export function deliver(
  terminal: Terminal,
  call: Call,
  outcome: Outcome,
  maxTokens = DEFAULTS.maxTokens,
): { reply: Reply; slice: LogSlice; producer: Producer; older?: OlderRounds } {
  // The cancel may have come after the wait's last look at it.
  call.signal.throwIfAborted();
  const { cursors, progress, log } = terminal;
  const { owner } = call.caller;
  const cursor = cursors.of(owner);
  const past = pastCommand(terminal, call, outcome);
  const end = past?.end.to ?? terminal.end;
  const { prompt, to } = "question" in outcome ? splitPrompt(terminal) : { prompt: undefined, to: end };
  const start = earlier(firstUnread(cursor), to);
  const hidden = skipped(cursor, to.offset, terminal.echo.within(start.offset, to.offset));
  const unread = { from: start, to, hidden };
  const older = endsRound(terminal, outcome) ? olderRounds(terminal, call, unread, maxTokens) : undefined;
  const slice = older?.rest ?? unread;
  const { output, omitted, gaps } = excerpt(terminal, slice, older?.restTokens ?? maxTokens);
  const cue = cueFields(terminal, outcome, prompt);
  const command = past ?? currentCommand(terminal, cue.exitCode);
  const receipt = withReceipt(terminal, call, (state) => consume(terminal, state, call, outcome, past, command));
  const shown = past ? undefined : screenFields(terminal, outcome, output);

  const reply: Reply = {
    name: terminal.spec.name,
    ...cue,
    output: output.replace(/\n$/, ""),
    ...shown,
    ...(command && commandFields(terminal, command, owner, start)),
    firstLine: lineNumber(terminal, start),
    omitted,
    gaps,
    personInControl: terminal.control && true,
    undelivered: receipt.undelivered,
    masked: receipt.masked ?? maskedIn(terminal, shown?.screen),
    notInherited: receipt.start ? progress.notInherited : undefined,
    logIncomplete: whyIncomplete(terminal),
    log: log.path,
    revision: progress.revision,
    elapsedMs: Math.round((performance.now() - call.startedAt) * 10) / 10,
  };
  terminal.releaseLog();
  return { reply, slice, producer: producerOf(terminal, command, cue.exitCode), older };
}

/** A watcher that restarts its server ends a round with `listening`, and one in raw mode may end it with a guess. */
export function endsRound({ isService }: Terminal, outcome: Outcome): boolean {
  return outcome.cue === "settled" || (outcome.cue === "listening" && isService) || "repeated" in outcome;
}

function producerOf({ spec, shell, lastInput }: Terminal, command?: CommandRecord, exitCode?: number): Producer {
  if (!shell) return { command: spec.command, exitCode, answered: lastInput !== undefined };
  const typedAt = lastInput?.end.offset ?? 0;
  const answered = !command || (typedAt >= command.from.offset && typedAt < (command.end?.to.offset ?? typedAt + 1));
  return { command: command?.text ?? "", exitCode, answered };
}

/** The command at whose end the reply stops. What follows is for the caller's next reply. */
function pastCommand(terminal: Terminal, call: Call, outcome: Outcome): FinishedCommand | undefined {
  if ("command" in outcome) return outcome.command;
  return outcome.cue === "match" && outcome.match !== undefined ? overtakenCommand(terminal, call) : undefined;
}

/** Notes all that the reply tells, so that it is not told again, with a receipt in case it never arrives. */
function consume(
  terminal: Terminal,
  state: CursorsState,
  call: Call,
  outcome: Outcome,
  past: FinishedCommand | undefined,
  command: CommandRecord | undefined,
): Receipt {
  const { cursors, progress, control, shell } = terminal;
  const { owner } = call.caller;
  const cursor = cursors.forReply(owner);
  const receipt: Receipt = {
    key: call.key,
    owner,
    seq: progress.seq,
    spans: advance(cursor, past?.end.to ?? terminal.end, progress.seq),
    masked: Math.max(0, (past?.end ?? progress).masked - cursor.masked) || undefined,
    undelivered: state.undelivered,
  };
  cursor.masked += receipt.masked ?? 0;
  state.undelivered = undefined;
  if ("question" in outcome) {
    receipt.question = { before: cursor.question, after: outcome.question };
    receipt.anyQuestion = { before: state.question, after: outcome.question };
    cursor.question = outcome.question;
    state.question = outcome.question;
  }
  if ((outcome.cue === "done" || outcome.cue === "exit") && command && isOwnedBy(command, owner)) {
    receipt.command = { before: cursor.command, after: Math.max(command.number, cursor.command ?? 0) };
    cursor.command = receipt.command.after;
  }
  const secretAt = outcome.cue === "secret" ? progress.inputs : undefined;
  // A reply about a past command says nothing of a password prompt that another caller is at.
  if (!past && secretAt !== state.secretAt) {
    // A lost reply puts back a guard that it lifted. One that it set stays, since another caller may rely on it.
    if (secretAt === undefined) receipt.secretAt = state.secretAt;
    state.secretAt = secretAt;
  }
  if (outcome.cue === "exit" && !state.exitReported) {
    receipt.exit = true;
    state.exitReported = true;
  }
  if (outcome.cue === "exit" && !cursor.exitReported) {
    receipt.ownExit = true;
    cursor.exitReported = true;
  }
  if (progress.notInherited && !state.startReported) {
    receipt.start = true;
    state.startReported = true;
  }
  if (outcome.cue === "user" && control) {
    receipt.control = control.key;
    terminal.setControl({ ...control, told: [...control.told, owner] });
  }
  if (outcome.cue === "listening" || outcome.cue === "settled") {
    const prompts = shell?.state.prompts;
    if (outcome.ports) {
      receipt.ports = outcome.ports.filter((port) => !state.ports.includes(port));
      state.ports = [...state.ports, ...receipt.ports];
      state.portsPrompt = prompts;
    }
    if (state.servicePrompt !== (prompts ?? 0)) receipt.service = { before: state.servicePrompt, after: prompts ?? 0 };
    state.servicePrompt = prompts ?? 0;
  }
  return receipt;
}

function cueFields(
  { progress, shell }: Terminal,
  outcome: Outcome,
  prompt?: string,
): Pick<Reply, "cue"> & Partial<Reply> {
  switch (outcome.cue) {
    case "exit": {
      const { exit, leftovers } = progress;
      const left = leftovers?.length && !progress.closed ? leftovers : undefined;
      return { cue: "exit", exitCode: exit?.exitCode ?? undefined, signal: exit?.signal ?? undefined, leftovers: left };
    }
    case "done": {
      const end = "command" in outcome ? outcome.command.end : undefined;
      const exitCode = end?.exitCode ?? shell?.state.exitCode;
      return { cue: "done", evidence: "shell", exitCode, cwd: end?.endCwd ?? shell?.state.cwd };
    }
    case "input":
    case "secret":
      return { cue: outcome.cue, evidence: outcome.evidence, prompt };
    default:
      return outcome;
  }
}

/** The prompt, and where the output ends without it. A line is left out of the output only if it says nothing more. */
function splitPrompt(terminal: Terminal): { prompt: string; to: Position } {
  const { display, end, log, lastInput } = terminal;
  // A program that hides the cursor draws its own somewhere else, and an editor's cursor is in the midst of a text.
  const elsewhere = display.screen.modes.cursorHidden || (isFullScreen(terminal) && hasTextBelowCursor(terminal));
  const text = elsewhere ? "" : display.beforeCursor;
  const asked = lastInput?.prompt;
  // After output that lacks a line end, a REPL's prompt follows on the same line.
  const shown = asked?.trim() && /[>$#%] $/.test(asked) && text.endsWith(asked) ? asked : text;
  const prompt = shown
    .slice(-PROMPT_CHARS)
    .replace(/^[\udc00-\udfff]/, "")
    .trim();
  const lineStart = display.transcript.cursorLineStart;
  if (display.alternate || !prompt || shown.length > PROMPT_CHARS) return { prompt, to: end };
  const cursor = lineStart.offset + Buffer.byteLength(text);
  // Empty lines may follow, which a line editor keeps free for its menus.
  const rest = log.read(cursor, end.offset).toString().trim();
  if (rest && rest !== viewOf(display.screen.current()).suggestion?.trim()) return { prompt, to: end };
  return { prompt, to: { offset: cursor - Buffer.byteLength(shown), line: lineStart.line } };
}

function screenFields(terminal: Terminal, outcome: Outcome, output: string): Partial<Reply> {
  const { display } = terminal;
  const asks = outcome.cue === "input";
  // What an ended program drew on the main screen is only output.
  const live = asks || outcome.cue === "secret" || outcome.cue === "timeout";
  if (live ? isFullScreen(terminal) : display.alternate) {
    const { screen, highlighted, cursor, suggestion } = viewOf(display.screen.current());
    return { screen, highlighted, cursor, suggestion };
  }
  // Looking costs more than the rest of a REPL's turn, and a choice needs at least two lines.
  if (!asks || !/\n./.test(output)) return {};
  const { screen, highlighted } = viewOf(display.screen.current());
  const rows = screen.split("\n");
  const selected = highlighted.map((row) => rows[row]?.trim() ?? "").filter((row) => output.includes(row));
  return selected.length > 0 ? { selected } : {};
}

function whyIncomplete({ log, progress }: Terminal): string | undefined {
  if (log.deleted > 0) return `someone deleted the log, with its first ${log.deleted} bytes`;
  if (log.failed || progress.rawLogFailed) return "some output could not be written to the log; the disk may be full";
  return log.dropped > 0
    ? `${log.dropped} bytes were dropped from the middle of the log to keep it within its limit`
    : undefined;
}
