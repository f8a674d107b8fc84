import { DEFAULTS } from "../protocol/limits.js";
import type { Reply } from "../protocol/types.js";
import type { Position } from "../screen/transcript.js";
import { viewOf } from "../screen/view.js";
import type { Call } from "./call.js";
import { excerpt } from "./terminal/excerpt.js";
import { hasTextBelowCursor, isFullScreen } from "./terminal/full-screen.js";
import type { Terminal } from "./terminal/terminal.js";
import type { Outcome } from "./waits/outcome.js";

/** A longer line before the cursor is output, of which only the end is the prompt. */
const PROMPT_CHARS = 300;

/** Tells the caller how its wait ended and what it has not seen yet, and moves its cursor past that. */
export function deliver(terminal: Terminal, call: Call, outcome: Outcome, maxTokens = DEFAULTS.maxTokens): Reply {
  const { cursors, progress, log, end } = terminal;
  const { owner } = call.caller;
  const from = cursors.replyPlace(owner, call.key);
  const asking = "question" in outcome ? outcome : undefined;
  const { prompt, to } = asking ? splitPrompt(terminal) : { prompt: undefined, to: end };
  const start = from.at.offset < to.offset ? from.at : to;
  const { output, omitted } = excerpt(log, start, to, terminal.echo.within(start.offset, to.offset), maxTokens);

  const question = asking?.question ?? from.question;
  cursors.moveReply(owner, call.key, progress.seq, { at: end, masked: progress.masked, question });
  if (asking) cursors.state.question = asking.question;
  cursors.state.secretAt = outcome.cue === "secret" ? progress.inputs : undefined;
  const { undelivered } = cursors.state;
  cursors.state.undelivered = undefined;
  if (outcome.cue === "exit") cursors.state.exitReported = true;
  if (outcome.cue === "user") terminal.control?.told.push(owner);
  if (outcome.cue === "listening") {
    cursors.state.ports = [...new Set([...cursors.state.ports, ...outcome.ports])];
    cursors.state.portsPrompt = terminal.shell?.state.prompts;
  }

  return {
    name: terminal.about.name,
    ...cueFields(terminal, outcome, prompt),
    output: output.replace(/\n$/, ""),
    ...screenFields(terminal, outcome, output),
    firstLine: start.line + 1,
    omitted,
    personInControl: terminal.control && true,
    undelivered,
    masked: progress.masked - from.masked || undefined,
    logIncomplete: whyIncomplete(terminal),
    log: log.path,
    revision: progress.revision,
    elapsedMs: Math.round((performance.now() - call.startedAt) * 10) / 10,
  };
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
    case "done":
      return { cue: "done", evidence: "shell", exitCode: shell?.state.exitCode, cwd: shell?.state.cwd };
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
  if (log.failed || progress.rawLogFailed) return "some output could not be written to the log; the disk may be full";
  return log.dropped > 0
    ? `${log.dropped} bytes were dropped from the middle of the log to keep it within its limit`
    : undefined;
}
