// Makes command records from a shell's marks and its input. It uses nothing but events, so a replay makes the same ones.

import type { Exit } from "../../../protocol/keeper.js";
import { KiB, LIMITS } from "../../../protocol/limits.js";
import { countLines, type Position } from "../../../screen/transcript.js";
import type { LogFile } from "../../../store/log-file.js";
import type { CommandEnd, CommandRecord, Commands } from "./commands.js";
import { EnteredLines, type EnteredLinesState, type Sender } from "./entered-lines.js";
import type { InputTag } from "./last-input.js";
import type { Progress } from "./progress.js";
import type { ShellEvent, ShellState } from "./shell.js";

/** How much of a command line is read from the log. */
const LINE_BYTES = 64 * KiB;
/** What bash and zsh report after Ctrl+C at the prompt. */
const INTERRUPTED = 130;

/** The command line that the shell is reading. */
interface CommandLine {
  prompt: number;
  cwd: string;
  /** Where its text began when it was entered. */
  entered: Position;
  /** The same after the prompt's last redraw. Absent while no mark has said where the prompt ends. */
  drawn?: Position;
}

export interface RecorderState {
  entered: EnteredLinesState;
  line?: CommandLine;
  /** For the last inputs, the command that each started or was typed into. */
  inputs: [key: string, command: number][];
  lastSender?: Sender;
  /** The last to type at the prompt since a command ended. */
  atPrompt?: Sender;
}

export class CommandRecorder {
  private readonly entered: EnteredLines;

  constructor(
    private readonly commands: Commands,
    private readonly log: LogFile,
    private readonly progress: Progress,
    readonly state: RecorderState = { entered: { queue: [] }, inputs: [] },
  ) {
    this.entered = new EnteredLines(state.entered);
  }

  /** The command that a call's input started, or was typed into. */
  commandOf(key: string): CommandRecord | undefined {
    const input = this.state.inputs.findLast(([each]) => each === key);
    return input && this.commands.get(input[1]);
  }

  /** Whether such a sender has entered a line that the shell may yet run. */
  hasLineFrom(matches: (sender: Sender) => boolean): boolean {
    return this.state.entered.queue.some(matches);
  }

  /** Call it before the shell's state takes the input in. `cursor` is the cursor's place in the log. */
  onInput(tag: InputTag, text: string, { phase, prompts }: ShellState, cursor: Position): void {
    const { state, entered } = this;
    const { line } = state;
    const { running } = this.commands;
    const sender: Sender = { key: tag.key, owner: tag.owner ?? "", byPerson: tag.byPerson };
    state.lastSender = sender;
    if (running) this.link(tag.key, running);
    else state.atPrompt = sender;
    // The shell waits, so it has had every earlier line that no program took.
    if (tag.asked && (phase === "untouched" || phase === "edited")) entered.state.queue = [];
    // The prompt has no marks, or a background job has written below it.
    if (line && phase === "untouched" && !this.hasLineFrom(() => true) && line.drawn?.line !== cursor.line) {
      line.entered = cursor;
      line.drawn &&= cursor;
    }
    const interrupt = text.lastIndexOf("\x03");
    if (interrupt >= 0) entered.clear();
    if (interrupt >= 0 && running && tag.byPerson) running.stoppedByPerson = true;
    entered.add(sender, text.slice(interrupt + 1), running ? undefined : prompts, running !== undefined && tag.asked);
  }

  /** Call it once the log has the output in which the mark came. */
  onShellEvent(event: ShellEvent): void {
    const { state } = this;
    const { line } = state;
    switch (event.kind) {
      case "prompt":
        if (!line) break;
        // fish draws a line that it refused again, below the error.
        if (!line.drawn || !this.hasLineFrom(() => true)) line.entered = event.at;
        line.drawn = event.at;
        break;
      case "start":
        if (line) this.begin(line, this.read(line.drawn ?? line.entered, event.at).trimEnd(), event.at);
        break;
      case "end": {
        const { exitCode, cwd, at, prompt } = event;
        if (line && exitCode !== INTERRUPTED) this.beginUnmarked(line, at);
        this.finish({ at: this.progress.lastOutputAt, exitCode, endCwd: cwd, to: at, masked: this.progress.masked });
        state.line = { prompt, cwd, entered: at };
      }
    }
  }

  /** A command that is running ends with its shell. */
  onExit({ exitCode, signal }: Exit, at: number, to: Position): void {
    const endCwd = this.commands.running?.cwd ?? "";
    this.finish({
      at,
      exitCode,
      endedShell: true,
      signal: signal ?? undefined,
      endCwd,
      to,
      masked: this.progress.masked,
    });
    this.entered.clear();
  }

  private begin({ prompt, cwd }: CommandLine, text: string, from: Position): void {
    const { state, entered } = this;
    const first = entered.find(text, prompt);
    const { owner = "", byPerson } = first ?? state.lastSender ?? {};
    const record = this.commands.add({ owner, byPerson, text, cwd, startedAt: this.progress.lastOutputAt, from });
    for (const { key } of first ? entered.take(first, text.split("\n").length) : []) this.link(key, record);
    state.line = undefined;
    state.atPrompt = undefined;
  }

  /**
   * A shell marks no start for a line with a syntax error, and bash before 4.4 for none at all. The log then has the
   * command line and its output in one piece, and what was entered says where the one ends.
   */
  private beginUnmarked(line: CommandLine, end: Position): void {
    const all = this.read(line.entered, end).split("\n");
    const first = this.entered.find(all[0] ?? "", line.prompt);
    if (!first || all[0]?.endsWith("^C")) return;
    let count = first.lines;
    while (all[count]?.startsWith("> ")) count++;
    const lines = all.slice(0, count);
    if (lines.every((text) => /^\s*(#|$)/.test(text))) {
      this.entered.take(first, 1);
      return;
    }
    const bytes = Buffer.from(`${lines.join("\n")}\n`);
    const from = { offset: line.entered.offset + bytes.length, line: line.entered.line + countLines(bytes) };
    this.begin(line, lines.join("\n").trimEnd(), from.offset < end.offset ? from : end);
  }

  private finish(end: CommandEnd): void {
    const { running } = this.commands;
    if (running) running.end = end;
  }

  private link(key: string, { number }: CommandRecord): void {
    const { inputs } = this.state;
    if (inputs.push([key, number]) > LIMITS.retryableInputs) inputs.shift();
  }

  private read(from: Position, to: Position): string {
    return this.log.read(from.offset, Math.min(to.offset, from.offset + LINE_BYTES)).toString();
  }
}
