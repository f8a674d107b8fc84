import type { Size } from "../protocol/keeper.js";
import { Controls, type ControlsState } from "./controls.js";
import { Scanner, type ScannerState } from "./scanner.js";
import { Screen, type ScreenState } from "./screen.js";
import { type Change, type Position, Transcript, type TranscriptState } from "./transcript.js";
import { textBeforeCursor, textOf } from "./view.js";

/** A pipe has no width, so a carriage return on it goes to the start of the line, however long that is. */
const PIPE_COLS = 1 << 16;

/** The slowest output, such as nothing but resets, takes about a fifth of a second for this much. */
const SLICE_BYTES = 1 << 13;

/** More than fills a screen. */
const SHOWN_BYTES = 1 << 16;

export interface DisplayState {
  screen: ScreenState;
  transcript?: TranscriptState;
  controls?: ControlsState;
  scanner?: ScannerState;
}

/** What a program's output comes to: a screen, and the changes to a plain log. */
export class Display {
  readonly screen: Screen;
  readonly transcript: Transcript;
  readonly controls: Controls;
  private readonly scanner: Scanner;
  /** Shared with the transcript. */
  private readonly logSize: Size;

  constructor(
    state: DisplayState,
    private readonly pipe: boolean,
    mark: (text: string) => void,
  ) {
    this.screen = new Screen(state.screen, pipe);
    this.logSize = this.logSizeFor(state.screen.size);
    this.transcript = new Transcript(this.logSize, state.transcript);
    this.controls = new Controls(this.transcript, pipe, state.controls);
    const emulate = (data: Buffer, plain: boolean): void => this.screen.write(data, plain);
    this.scanner = new Scanner(this.transcript, this.controls, { emulate, mark, screen: this.screen }, state.scanner);
  }

  get state(): DisplayState {
    const { screen, transcript, controls, scanner } = this;
    return { screen: screen.state, transcript: transcript.state, controls: controls.state, scanner: scanner.state };
  }

  get alternate(): boolean {
    return this.controls.state.alternate;
  }

  /** The screen's rows, without trailing blanks. */
  get text(): string {
    return textOf(this.screen.current());
  }

  /** The text on the cursor's line, up to the cursor. */
  get beforeCursor(): string {
    return this.controls.muted ? textBeforeCursor(this.screen.current()) : this.transcript.beforeCursor();
  }

  /** Takes over the chunk, and stops soon after the deadline. The change is valid until the next write. */
  write(chunk: Buffer, deadline = Number.POSITIVE_INFINITY): { change: Change; rest: Buffer } {
    let rest = chunk;
    this.transcript.compact();
    do {
      this.scanner.scan(rest.subarray(0, SLICE_BYTES));
      rest = rest.subarray(SLICE_BYTES);
    } while (rest.length > 0 && performance.now() < deadline);
    return { change: this.transcript.takeChange(), rest };
  }

  finish(): Change {
    this.scanner.finish();
    return this.transcript.takeChange();
  }

  /** Goes on from a plain log that grew by `added` while nobody followed, and shows that text on the screen. */
  adoptLog(end: Position, added: Buffer): void {
    this.transcript.skipTo(end);
    if (!this.alternate)
      this.screen.write(Buffer.from(added.subarray(-SHOWN_BYTES).toString().replaceAll("\n", "\r\n")), true);
  }

  resize(size: Size): void {
    this.screen.resize(size);
    Object.assign(this.logSize, this.logSizeFor(size));
  }

  private logSizeFor({ cols, rows }: Size): Size {
    return { cols: this.pipe ? PIPE_COLS : cols, rows };
  }
}
