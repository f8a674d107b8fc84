import type { Display } from "../../../screen/display.js";
import type { Position } from "../../../screen/transcript.js";
import type { Echo } from "./echo.js";

export type ShellKind = "bash" | "zsh" | "fish";

export interface ShellState {
  /** How many prompts the shell has shown. The first follows no command. */
  prompts: number;
  /** untouched: nothing was typed at this prompt. entered: Enter was, and the shell has not run anything yet. */
  phase: "starting" | "untouched" | "edited" | "entered" | "running";
  exitCode: number;
  cwd: string;
  /** The offset at which the prompt begins, until it is complete. */
  promptFrom?: number;
  /** The prompt's last line, once it is complete. */
  prompt?: string;
  /** The terminal has answered a query since the last input, and nothing may have been there to read that. */
  answered?: boolean;
}

/** What a mark means for the records of commands. `at` is its place in the plain log. */
export type ShellEvent =
  | { kind: "prompt" | "start"; at: Position }
  | { kind: "end"; at: Position; exitCode: number; cwd: string; prompt: number };

/**
 * Follows a termcue shell by its marks (see launch/shells/), each `KIND;status;nonce;count`: C before a command runs, D
 * after it (with the directory), and A and B around the prompt.
 */
export class Shell {
  /** Those since the terminal last took them. */
  readonly events: ShellEvent[] = [];

  constructor(
    readonly kind: ShellKind,
    private readonly nonce: string,
    readonly state: ShellState,
  ) {}

  onMark(text: string, display: Display, echo: Echo): void {
    const { state } = this;
    const { transcript } = display;
    const [kind, status, nonce, count, ...directory] = text.split(";");
    if (nonce !== this.nonce) return;
    // A mark whose count is not new is a redrawn prompt, or an old log on its way through the terminal again.
    const isNew = kind !== "C" && Number(count) > state.prompts;
    // Where the shell's output is redirected through a pipe, this mark can be overtaken by the next.
    // Its count is ahead when bash has passed over blank lines or comments at the start of a paste.
    if (kind === "C" && state.phase !== "running" && Number(count) >= state.prompts) {
      const at = transcript.seal();
      if (state.phase === "entered") echo.commandRuns(at.offset);
      state.phase = "running";
      this.events.push({ kind: "start", at });
    }
    if (isNew) {
      // A program that crashed on the alternate screen must not take the shell's log with it.
      Object.assign(display.controls.state, { alternate: false, lineDrawing: false });
      Object.assign(state, { prompts: Number(count), phase: "untouched", exitCode: Number(status) });
      Object.assign(state, { prompt: undefined, promptFrom: undefined });
    }
    if (kind === "D" && isNew)
      state.cwd = directory.join(";").replace(/%(25|07|18|1A|1B)/g, (code) => decodeURIComponent(code));
    if (isNew) {
      // Without its hook, bash says that a command has ended only after it has drawn the next prompt.
      const at = kind === "D" ? transcript.seal() : transcript.cursorLineStart;
      this.events.push({ kind: "end", at, exitCode: state.exitCode, cwd: state.cwd, prompt: state.prompts });
    }
    if (kind === "B" && state.phase !== "running" && (!count || Number(count) === state.prompts))
      this.events.push({ kind: "prompt", at: cursorOf(display) });
    if (kind === "A" && state.prompt === undefined && state.phase === "untouched")
      state.promptFrom = transcript.seal().offset;
    if (kind === "B" && state.prompt === undefined && state.phase !== "running") {
      state.prompt = transcript.beforeCursor();
      if (state.promptFrom !== undefined) echo.hide([state.promptFrom, cursorOf(display).offset]);
    }
  }

  onAnswer(): void {
    this.state.answered = true;
  }

  /** Such an answer has landed on the command line, as if it had been typed. */
  hasStrayText(beforeCursor: string): boolean {
    const { answered, phase, prompt } = this.state;
    return answered === true && phase === "untouched" && beforeCursor !== prompt;
  }

  /** A background job has written after the prompt. */
  hasOutputOnLine(beforeCursor: string): boolean {
    const { answered, phase, prompt } = this.state;
    return !answered && phase === "untouched" && prompt !== undefined && beforeCursor !== prompt;
  }

  onInput(text: string): void {
    const { state } = this;
    state.answered = false;
    if (state.phase === "starting" || state.phase === "running") return;
    if (state.phase !== "entered") state.phase = /[\r\n]/.test(text) ? "entered" : "edited";
  }

  /** A command typed now would stand alone on its line. */
  isFree(beforeCursor: string): boolean {
    const { phase, prompt } = this.state;
    return phase === "untouched" || (phase === "edited" && beforeCursor === prompt);
  }
}

/** The cursor's place in the plain log. */
export function cursorOf({ transcript }: Display): Position {
  const { offset, line } = transcript.cursorLineStart;
  return { offset: offset + Buffer.byteLength(transcript.beforeCursor()), line };
}
