import type { Display } from "../../screen/display.js";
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
  /** The offset of the line on which the command was typed. */
  commandFrom?: number;
}

/**
 * Follows a termcue shell by its marks (see launch/shell-scripts.ts): `C;nonce` before a command runs,
 * `D;status;nonce;count;directory` after it, and `B;status;nonce;count` at the end of the prompt.
 */
export class Shell {
  constructor(
    readonly kind: ShellKind,
    private readonly nonce: string,
    readonly state: ShellState,
  ) {}

  onMark(text: string, display: Display, echo: Echo): void {
    const { state } = this;
    const { transcript } = display;
    const [kind, status, nonce, count, ...directory] = text.split(";");
    if ((kind === "C" ? status : nonce) !== this.nonce) return;
    // A mark whose count is not new is a redrawn prompt, or an old log on its way through the terminal again.
    const isNew = Number(count) > state.prompts;
    if (kind === "C" && state.phase !== "running") {
      if (state.commandFrom !== undefined) echo.hide([state.commandFrom, transcript.seal().offset]);
      Object.assign(state, { phase: "running", commandFrom: undefined });
    }
    if (isNew) {
      // A program that crashed on the alternate screen must not take the shell's log with it.
      Object.assign(display.controls.state, { alternate: false, lineDrawing: false });
      Object.assign(state, { prompts: Number(count), phase: "untouched", exitCode: Number(status) });
      Object.assign(state, { prompt: undefined, commandFrom: undefined, promptFrom: undefined });
    }
    if (kind === "D" && isNew) {
      state.promptFrom = transcript.seal().offset;
      state.cwd = directory.join(";").replace(/%(25|07|18|1A|1B)/g, (code) => decodeURIComponent(code));
    }
    if (kind === "B" && state.prompt === undefined && state.phase !== "running") {
      state.prompt = transcript.beforeCursor();
      const end = transcript.cursorLineStart.offset + Buffer.byteLength(state.prompt);
      if (state.promptFrom !== undefined) echo.hide([state.promptFrom, end]);
    }
  }

  onInput(text: string, lineStart: number | undefined): void {
    const { state } = this;
    if (state.phase === "starting" || state.phase === "running") return;
    state.commandFrom ??= lineStart;
    if (state.phase !== "entered") state.phase = /[\r\n]/.test(text) ? "entered" : "edited";
  }

  /** A command typed now would stand alone on its line. */
  isFree(beforeCursor: string): boolean {
    const { phase, prompt } = this.state;
    return phase === "untouched" || (phase === "edited" && beforeCursor === prompt);
  }
}
