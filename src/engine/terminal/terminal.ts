import { NO_BODY } from "../../protocol/frames.js";
import type { Size, StampedEvent } from "../../protocol/keeper.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Evidence, TerminalInfo } from "../../protocol/types.js";
import { Display } from "../../screen/display.js";
import type { Change, Position } from "../../screen/transcript.js";
import type { StateFolder } from "../../store/folders.js";
import { LogFile } from "../../store/log-file.js";
import { CommandRecorder } from "./command-recorder.js";
import { Commands } from "./commands.js";
import type { Question } from "./cursor.js";
import { Cursors } from "./cursors.js";
import { Echo } from "./echo.js";
import { describeInput, type InputTag } from "./last-input.js";
import { cursorOf, Shell } from "./shell.js";
import {
  type About,
  type Checkpoint,
  type Control,
  type LastInput,
  type Note,
  type Progress,
  STATE_VERSION,
} from "./state.js";

/** A program that waits for input, as of event `seq`. */
export interface Sighting {
  cue: "input" | "secret" | "done";
  evidence: Evidence;
  question: Question;
  seq: number;
}

/** What one program's events mean: its screen, its plain log, and where its shell and its callers are. */
export class Terminal {
  readonly about: About;
  readonly cursors: Cursors;
  readonly progress: Progress;
  readonly display: Display;
  readonly log: LogFile;
  readonly echo: Echo;
  readonly shell: Shell | undefined;
  /** Empty unless it is a termcue shell. */
  readonly commands: Commands;
  readonly recorder: CommandRecorder | undefined;
  control: Control | undefined;
  exclusive: boolean | undefined;
  sizeBeforeFit: Size | undefined;
  /** How many agents are waiting for its next cue. */
  awaiting = 0;
  lastInput: LastInput | undefined;
  sighting: Sighting | undefined;
  /** When each port that it listens on was first seen. */
  ports = new Map<number, number>();
  /** When it last wrote or was typed into, on the clock of `performance.now()`. */
  activeAt = performance.now();
  /** When the synchronized frame that is open began. */
  frameOpenedAt: number | undefined;
  /** Counts what was sent to the program. ProbeResult from before the last of it are stale. */
  sent = 0;
  /** Events have come that it has not had yet, so the keeper's facts would be about its future. */
  behind = false;
  /** Set while it is being killed. */
  dying: Promise<unknown> | undefined;
  /** It has had only a part of an event, so no checkpoint can be taken. */
  midEvent = false;
  /** Inputs on their way to the keeper. */
  typing = 0;
  /** It was killed or replaced, and only waits that were under way still hold it. */
  removed = false;
  /** Resolves once the program has started. */
  started: Promise<unknown> = Promise.resolve();
  /** Waits, each told of every event, and of the place from which it redrew the log. */
  readonly watchers = new Set<(rewritten?: Position) => void>();

  constructor(
    note: Note,
    saved: Checkpoint | undefined,
    public pid: number,
    private readonly folder: StateFolder,
  ) {
    const { about } = note;
    this.about = about;
    this.control = saved?.progress.exit ? undefined : note.control;
    this.exclusive = note.exclusive;
    this.sizeBeforeFit = note.sizeBeforeFit;
    this.cursors = new Cursors(note.cursors);
    this.progress = saved?.progress ?? {
      seq: 0,
      revision: 0,
      lastOutputAt: about.createdAt,
      masked: 0,
      rawLogFailed: false,
      rawBytes: 0,
      inputs: 0,
      inputKeys: [],
      closed: false,
    };
    this.log = new LogFile(folder.logFile(about.id, "plain"), saved?.log);
    this.echo = new Echo(this.log, saved?.echo);
    const shellState = saved?.shell ?? { prompts: 0, phase: "starting", exitCode: 0, cwd: about.cwd };
    this.shell = about.shell && new Shell(about.shell.kind, about.shell.nonce, shellState);
    this.commands = new Commands(saved?.commands);
    this.recorder = about.shell && new CommandRecorder(this.commands, this.log, this.progress, saved?.recorder);
    const mark = (text: string): void => this.shell?.onMark(text, this.display, this.echo);
    this.display = new Display(saved?.display ?? { screen: { size: about.size, snapshot: "" } }, about.pipe, mark);
    this.lastInput = saved?.lastInput;
  }

  get id(): string {
    return this.about.id;
  }

  get ended(): boolean {
    return this.progress.exit !== undefined;
  }

  get end(): Position {
    return this.display.transcript.end;
  }

  get quietMs(): number {
    return performance.now() - this.activeAt;
  }

  get note(): Note {
    const { about, cursors, control, exclusive, sizeBeforeFit } = this;
    return { version: STATE_VERSION, about, cursors: cursors.state, control, exclusive, sizeBeforeFit };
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

  get info(): TerminalInfo {
    const { id, name, command, cwd, createdAt, owner, space } = this.about;
    const { exit, lastOutputAt } = this.progress;
    return {
      name,
      paneId: id,
      pid: this.pid,
      command,
      cwd,
      status: exit ? "exited" : "running",
      exitCode: exit?.exitCode ?? null,
      signal: exit?.signal ?? null,
      ...this.display.screen.size,
      createdAt,
      lastOutputAt,
      owner,
      space,
      logs: { plain: this.log.path, raw: this.folder.logFile(id, "raw") },
    };
  }

  /** Returns the output that it had no time for, with which the event has to be applied again. */
  apply(event: StampedEvent, body: Buffer, deadline: number): Buffer {
    const { progress, display } = this;
    let change: Change | undefined;
    let rest = NO_BODY;
    if (event.kind !== "input" && event.kind !== "closed") progress.revision++;
    if (event.kind !== "closed") this.activeAt = performance.now();
    switch (event.kind) {
      case "started":
        progress.notInherited = event.notInherited;
        break;
      case "output":
        progress.lastOutputAt = event.at;
        if (!this.midEvent) progress.masked += event.masked;
        progress.rawLogFailed = event.logFailed;
        ({ change, rest } = display.write(body, deadline));
        progress.rawBytes += body.length - rest.length;
        this.frameOpenedAt = display.screen.modes.frameOpen ? (this.frameOpenedAt ?? this.activeAt) : undefined;
        break;
      case "input":
        this.onInput(event.tag as InputTag, body.toString(), event.echo);
        break;
      case "resize":
        display.resize(event.size);
        break;
      case "exit":
        progress.exit = event.exit;
        this.control = undefined;
        progress.leftovers = event.leftovers;
        change = display.finish();
        break;
      case "closed":
        progress.closed = true;
        break;
    }
    if (rest.length === 0) progress.seq = event.seq;
    if (change && (change.data.length > 0 || change.rewritten)) this.log.write(change.offset, change.data);
    if (change?.rewritten) this.rewind(change.rewritten, event.seq);
    for (const marked of this.shell?.events.splice(0) ?? []) this.recorder?.onShellEvent(marked);
    if (event.kind === "exit") this.recorder?.onExit(event.exit, event.at, this.end);
    for (const watcher of this.watchers) watcher(change?.rewritten);
    return rest;
  }

  private rewind(to: Position, seq: number): void {
    this.cursors.rewind(to, seq);
    if (this.lastInput && this.lastInput.end.offset > to.offset) this.lastInput.end = to;
  }

  private onInput(tag: InputTag, typed: string, byTerminal: boolean): void {
    const { progress, display, shell } = this;
    const { last, echo } = describeInput({ tag, typed, byTerminal }, display, this.lastInput, shell);
    progress.inputs++;
    progress.inputKeys = [...progress.inputKeys.slice(1 - LIMITS.retryableInputs), tag.key];
    this.lastInput = last;
    if (shell) this.recorder?.onInput(tag, typed, shell.state, cursorOf(display));
    shell?.onInput(typed);
    if (echo) this.echo.add(echo);
  }
}
