// Decides from the keeper's probe and the screen whether a program waits for input. docs/cues.md gives the reasoning.

import type { ProbeResult } from "../../../protocol/keeper.js";
import type { Evidence } from "../../../protocol/types.js";
import type { TerminalContent } from "../terminal/content.js";
import { isFullScreen, looksUnfinished } from "../terminal/full-screen.js";
import type { DetectedPrompt } from "../terminal/terminal.js";

/** Spinners pause for up to about 120 ms between frames. */
const GUESS_QUIET_MS = 150;
/** For text like "Compiling..." or "42%", which is seldom a question. */
const DOUBTFUL_QUIET_MS = 1000;
/** Programs wait up to half a second to tell the Escape key from the start of a sequence. */
export const ESCAPE_MS = 600;
/** A wait on the terminal that gives up sooner than this may be a look at the keyboard between two steps of work. */
const SHORT_WAIT_MS = 1000;

/** How a report of progress ends, where a prompt ends in a sign or a space. */
const PROGRESS = /([\p{L}\p{N}.…%]|\p{L}(\.\.\.|…) )$/u;
/** A question mark anywhere, or one of the signs with which prompts end. */
const PROMPT_SIGN = /\?|[:>$#%=\])›»❯：？]\s*$/;
const SECRET_WORDS = /\b(pass(word|phrase|code)|PIN|secret|token|API key)\b/i;
/** A question about a secret, as opposed to one that asks for it. */
const YES_OR_NO = /\by(es)?\/n(o)?\b/i;

export interface Verdict {
  cue: DetectedPrompt["cue"];
  evidence: Evidence;
  /** It holds only once the program has been quiet this long. */
  quietMs: number;
}

export function judge(probe: ProbeResult, terminal: TerminalContent): Verdict | undefined {
  if (probe.pending) return undefined;
  const verdict = shellVerdict(probe, terminal) ?? readerVerdict(probe, terminal);
  if (verdict?.cue !== "input" || verdict.evidence === "shell") return verdict;
  if (probe.canonical && !probe.echo) return { ...verdict, cue: "secret" };
  return !probe.echo && asksForSecret(terminal) ? { ...verdict, cue: "secret", evidence: "screen" } : verdict;
}

/**
 * Nothing shows that the program reads, and its unfinished line does not ask anything. Test runners leave such a line
 * while a test runs.
 */
export function isBlindGuess(
  { reading, canonical, echo }: ProbeResult,
  { display, lastInput }: TerminalContent,
): boolean {
  const typing = lastInput?.prompt !== undefined && !lastInput.entered;
  return reading === "unknown" && canonical && echo && !typing && !hasPromptSign(display.beforeCursor);
}

export function hasPromptSign(beforeCursor: string): boolean {
  return PROMPT_SIGN.test(beforeCursor.slice(-200));
}

function shellVerdict(
  { reading, rootInForeground, canonical }: ProbeResult,
  { shell, display }: TerminalContent,
): Verdict | undefined {
  if (!shell?.isFree(display.beforeCursor) || !rootInForeground || reading === "no") return undefined;
  const { phase, prompts, prompt } = shell.state;
  const untouched = phase === "untouched";
  const drawn = reading === "alone" || (untouched && !canonical && display.beforeCursor === prompt);
  return { cue: untouched && prompts > 1 ? "done" : "input", evidence: "shell", quietMs: drawn ? 0 : GUESS_QUIET_MS };
}

function readerVerdict(probe: ProbeResult, terminal: TerminalContent): Verdict | undefined {
  const { reading, canonical, polling, timeoutMs = Number.POSITIVE_INFINITY } = probe;
  if (reading === "alone" && timeoutMs > SHORT_WAIT_MS) return { cue: "input", evidence: "kernel", quietMs: 0 };
  // In raw mode a program may get its keys from elsewhere, as tmux's client does, or look for them between sleeps.
  const elsewhere = !canonical && (polling || (terminal.display.alternate && !looksUnfinished(terminal)));
  if (reading === "no" && !elsewhere) return undefined;
  const looksMs = quietToAsk(probe, terminal);
  if (looksMs === undefined && reading !== "alone") return undefined;
  const quietMs = Math.max(looksMs ?? DOUBTFUL_QUIET_MS, terminal.lastInput?.endsInEscape ? ESCAPE_MS : 0);
  const certain = reading === "alone" && isEditingLine(probe, terminal);
  return { cue: "input", evidence: certain ? "kernel" : "screen", quietMs };
}

/** A line editor asks for bracketed paste only while it takes a line, so its short waits are not pauses in its work. */
function isEditingLine({ canonical }: ProbeResult, { display }: TerminalContent): boolean {
  const { bracketedPaste, cursorHidden } = display.screen.modes;
  return !canonical && bracketedPaste && !cursorHidden && !display.alternate && display.beforeCursor.trim() !== "";
}

/** How long a screen like this one has to stand to be taken for a question, if it looks like one at all. */
function quietToAsk({ canonical, echo }: ProbeResult, terminal: TerminalContent): number | undefined {
  const { display, lastInput } = terminal;
  const { bracketedPaste, cursorHidden } = display.screen.modes;
  const text = display.beforeCursor;
  const hasText = text.trim() !== "";
  if (!canonical) {
    if (isFullScreen(terminal)) return looksUnfinished(terminal) ? DOUBTFUL_QUIET_MS : GUESS_QUIET_MS;
    const answered = lastInput?.oneLine && lastInput.prompt === text && display.transcript.cursorLine > lastInput.line;
    if (hasText && answered) return 0;
    // A shell that has taken a line and runs nothing wants the rest of it, with or without a prompt.
    if (bracketedPaste || cursorHidden || terminal.shell?.state.phase === "entered") return GUESS_QUIET_MS;
  }
  if (canonical && !echo) return GUESS_QUIET_MS;
  if (!hasText || cursorHidden) return undefined;
  const typing = lastInput?.prompt !== undefined && !lastInput.entered;
  return typing || text.includes("? ") || !PROGRESS.test(text.slice(-8)) ? GUESS_QUIET_MS : DOUBTFUL_QUIET_MS;
}

/** In raw mode only its wording tells a password prompt. One that draws its own cursor may ask a line or two above. */
function asksForSecret({ display, log, end, shell }: TerminalContent): boolean {
  if (display.alternate || (shell && shell.state.phase !== "running")) return false;
  if (display.screen.modes.cursorHidden) {
    const lines = log
      .read(Math.max(0, end.offset - 512), end.offset)
      .toString()
      .trimEnd()
      .split("\n");
    const asking = lines.slice(-3).findLast((line) => /\p{L}/u.test(line)) ?? "";
    return SECRET_WORDS.test(asking) && !YES_OR_NO.test(asking);
  }
  const text = display.beforeCursor;
  const isQuestion = /([:?›»…]|^\? .*)[\s*•]*$/.test(text.slice(-200)) && !/^\S*[>$#] /.test(text);
  return isQuestion && SECRET_WORDS.test(text) && !YES_OR_NO.test(text);
}
