import { NO_BODY } from "../../../protocol/frames.js";
import type { StampedEvent } from "../../../protocol/keeper.js";
import { LIMITS } from "../../../protocol/limits.js";
import { Display } from "../../../screen/display.js";
import { type Change, countLines, type Position } from "../../../screen/transcript.js";
import { LogFile } from "../../../store/log-file.js";
import { CommandRecorder } from "./command-recorder.js";
import { Commands } from "./commands.js";
import { earlier } from "./cursor.js";
import { Echo } from "./echo.js";
import { describeInput, type InputTag, type LastInput } from "./last-input.js";
import { PAUSE_MS, type Progress } from "./progress.js";
import { cursorOf, Shell } from "./shell.js";
import type { Checkpoint, TerminalSpec } from "./state.js";

/** Only the newest round has to be found, and it has few pauses. */
const MAX_PAUSES = 16;

/**
 * What a program's events add up to: its screen, its plain log and the state of its shell. Applying the same events to
 * the same checkpoint gives the same content, which is how a new engine recovers.
 */
export class TerminalContent {
  readonly display: Display;
  readonly log: LogFile;
  readonly echo: Echo;
  readonly shell: Shell | undefined;
  /** Empty unless it is a termcue shell. */
  readonly commands: Commands;
  readonly recorder: CommandRecorder | undefined;
  #progress: Progress;
  #lastInput: LastInput | undefined;
  #activeAt = performance.now();
  #frameOpenedAt: number | undefined;
  #midEvent = false;

  constructor(
    readonly spec: TerminalSpec,
    saved: Checkpoint | undefined,
    logPath: string,
  ) {
    this.#progress = saved?.progress ?? {
      seq: 0,
      revision: 0,
      lastOutputAt: spec.createdAt,
      masked: 0,
      rawLogFailed: false,
      rawBytes: 0,
      inputs: 0,
      inputKeys: [],
      closed: false,
    };
    this.log = new LogFile(logPath, saved?.log);
    this.echo = new Echo(this.log, saved?.echo);
    const shellState = saved?.shell ?? { prompts: 0, phase: "starting", exitCode: 0, cwd: spec.cwd };
    this.shell = spec.shell && new Shell(spec.shell.kind, spec.shell.nonce, shellState);
    this.commands = new Commands(saved?.commands);
    this.recorder = spec.shell && new CommandRecorder(this.commands, this.log, this.progress, saved?.recorder);
    const mark = (text: string): void => this.shell?.onMark(text, this.display, this.echo);
    this.display = new Display(saved?.display ?? { screen: { size: spec.size, snapshot: "" } }, spec.pipe, mark);
    this.#lastInput = saved?.lastInput;
  }

  get progress(): Readonly<Progress> {
    return this.#progress;
  }

  get lastInput(): Readonly<LastInput> | undefined {
    return this.#lastInput;
  }

  /** When it last wrote or was typed into, on the clock of `performance.now()`. */
  get activeAt(): number {
    return this.#activeAt;
  }

  /** When the synchronized frame that is open began. */
  get frameOpenedAt(): number | undefined {
    return this.#frameOpenedAt;
  }

  /** Only a part of an event has been applied, so no checkpoint can be taken. */
  get midEvent(): boolean {
    return this.#midEvent;
  }

  /** The program has exited. What it left running may still write. */
  get ended(): boolean {
    return this.#progress.exit !== undefined;
  }

  /** The program has exited, and nothing more can be written. */
  get closed(): boolean {
    return this.#progress.closed;
  }

  get end(): Position {
    return this.display.transcript.end;
  }

  get quietMs(): number {
    return performance.now() - this.activeAt;
  }

  get checkpoint(): Checkpoint {
    const { progress, display, log, echo, shell, commands, recorder, lastInput } = this;
    return {
      progress,
      display: display.state,
      log: log.liveState,
      echo: echo.state,
      shell: shell?.state,
      commands: commands.all,
      recorder: recorder?.state,
      lastInput,
    };
  }

  /** For a terminal whose keeper died: its end was not seen, and its log may be ahead of its checkpoint. */
  closeUnobserved(): void {
    const { log, display } = this;
    const progress = this.#progress;
    progress.exit ??= { exitCode: null, signal: null };
    progress.closed = true;
    const known = display.transcript.end;
    if (!log.restore()) log.adoptFileLength();
    const added = log.read(known.offset, log.size);
    display.adoptLog({ offset: log.size, line: known.line + countLines(added) }, added);
    this.recorder?.onExit(progress.exit, progress.lastOutputAt, this.end);
  }

  /**
   * `rest` is the output that it had no time for, with which the event has to be applied again. `rewritten` is the place
   * from which the program redrew the log.
   */
  protected apply(event: StampedEvent, body: Buffer, deadline: number): { rest: Buffer; rewritten?: Position } {
    const { display } = this;
    const progress = this.#progress;
    let change: Change | undefined;
    let rest = NO_BODY;
    const resumed = this.#midEvent;
    this.#midEvent = false;
    if (event.kind !== "input" && event.kind !== "closed") progress.revision++;
    if (event.kind !== "closed") this.#activeAt = performance.now();
    switch (event.kind) {
      case "started":
        progress.notInherited = event.notInherited;
        break;
      case "output":
        if (event.at - progress.lastOutputAt >= PAUSE_MS) this.notePause(event.at);
        progress.lastOutputAt = event.at;
        if (!resumed) progress.masked += event.masked;
        progress.rawLogFailed = event.logFailed;
        ({ change, rest } = display.write(body, deadline));
        progress.rawBytes += body.length - rest.length;
        this.#frameOpenedAt = display.screen.modes.frameOpen ? (this.frameOpenedAt ?? this.activeAt) : undefined;
        break;
      case "input":
        this.onInput(event.tag as InputTag, body.toString(), event.echo);
        break;
      case "resize":
        display.resize(event.size);
        break;
      case "exit":
        progress.exit = event.exit;
        progress.endedAt = event.at;
        progress.leftovers = event.leftovers;
        change = display.finish();
        break;
      case "closed":
        progress.closed = true;
        break;
    }
    if (rest.length === 0) progress.seq = event.seq;
    if (change && (change.data.length > 0 || change.rewritten)) this.log.write(change.offset, change.data);
    const rewritten = change?.rewritten;
    if (rewritten && this.#lastInput && this.#lastInput.end.offset > rewritten.offset) this.#lastInput.end = rewritten;
    if (rewritten) for (const pause of progress.pauses ?? []) pause.next = earlier(pause.next, rewritten);
    for (const marked of this.shell?.events.splice(0) ?? []) this.recorder?.onShellEvent(marked);
    if (event.kind === "exit") this.recorder?.onExit(event.exit, event.at, this.end);
    this.#midEvent = rest.length > 0;
    return { rest, rewritten };
  }

  private notePause(endedAt: number): void {
    const { lastOutputAt: since, pauses = [] } = this.#progress;
    const pause = { since, ms: endedAt - since, next: this.display.transcript.cursorLineStart };
    this.#progress.pauses = [...pauses.slice(1 - MAX_PAUSES), pause];
  }

  private onInput(tag: InputTag, typed: string, byTerminal: boolean): void {
    const { display, shell } = this;
    const progress = this.#progress;
    const { last, echo } = describeInput({ tag, typed, byTerminal }, display, this.lastInput, shell);
    progress.inputs++;
    progress.inputKeys = [...progress.inputKeys.slice(1 - LIMITS.retryableInputs), tag.key];
    this.#lastInput = last;
    if (shell) this.recorder?.onInput(tag, typed, shell.state, cursorOf(display));
    shell?.onInput(typed);
    if (echo) this.echo.add(echo);
  }
}
