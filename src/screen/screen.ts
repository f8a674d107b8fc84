import type { Size } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import { Emulator, resize } from "./emulator.js";
import { snapshot } from "./paint.js";
import { skipAhead } from "./skip-ahead.js";

/** Enough for the lines that a skip keeps, however long they reasonably are. */
const BACKLOG_BYTES = 512 * KiB;

export interface ScreenState {
  size: Size;
  /** Output that brings a new emulator to this state. */
  snapshot: string;
}

export interface Modes {
  applicationCursor: boolean;
  bracketedPaste: boolean;
  cursorHidden: boolean;
  /** The program is in the middle of a frame that it wants shown whole. */
  frameOpen: boolean;
}

/**
 * A terminal's screen. Plain output waits in a backlog until someone looks, and most of it is then skipped; a terminal
 * that nobody looks at and that prints only plain output never gets an emulator at all. The emulator is lazy
 * because emulating every byte is no faster than tmux. A property test holds the shortcut equal to full emulation.
 */
export class Screen {
  private built: Emulator | undefined;
  private restored: string;
  private backlog: Buffer[] = [];
  private backlogBytes = 0;
  size: Size;

  constructor(
    state: ScreenState,
    private readonly pipe: boolean,
  ) {
    this.size = state.size;
    this.restored = state.snapshot;
  }

  get state(): ScreenState {
    const base = this.built ? snapshot(this.built) : this.restored;
    return { size: this.size, snapshot: base + this.shortBacklog().toString() };
  }

  get modes(): Modes {
    const emulator = this.withModes();
    const modes = emulator?.terminal.modes;
    return {
      applicationCursor: modes?.applicationCursorKeysMode ?? false,
      bracketedPaste: modes?.bracketedPasteMode ?? false,
      cursorHidden: emulator?.cursorHidden ?? false,
      frameOpen: modes?.synchronizedOutputMode ?? false,
    };
  }

  /** False in insert mode, where new text pushes the old aside. */
  get overwrites(): boolean {
    return !this.withModes()?.terminal.modes.insertMode;
  }

  /** No other set of characters has been chosen. */
  get usesAscii(): boolean {
    const sets = this.withModes()?.charsets;
    return !sets?.inUse && !sets?.designated[0];
  }

  write(data: Buffer, plain: boolean): void {
    if (!plain) {
      this.current().write(data);
      return;
    }
    this.backlog.push(data);
    this.backlogBytes += data.length;
    if (this.backlogBytes > BACKLOG_BYTES && this.shortBacklog().length > BACKLOG_BYTES / 2) this.current();
  }

  resize(size: Size): void {
    resize(this.current().terminal, size);
    this.size = size;
  }

  takeAnswers(): string {
    return this.built?.takeAnswers() ?? "";
  }

  /** The emulator, with all output applied. */
  current(): Emulator {
    const emulator = this.emulator();
    if (this.backlogBytes > 0) emulator.write(this.shortBacklog());
    this.backlog = [];
    this.backlogBytes = 0;
    return emulator;
  }

  /** Trades the emulator for its far smaller snapshot, until it is next needed. */
  rest(): void {
    this.restored = this.state.snapshot;
    this.built?.terminal.dispose();
    this.built = undefined;
    this.backlog = [];
    this.backlogBytes = 0;
  }

  /** The emulator, unless all modes are as at the start. Plain output changes no mode, so the backlog can stay. */
  private withModes(): Emulator | undefined {
    return this.restored ? this.emulator() : this.built;
  }

  private emulator(): Emulator {
    if (this.built) return this.built;
    this.built = new Emulator(this.size, this.pipe);
    this.built.write(Buffer.from(this.restored));
    this.built.takeAnswers();
    this.restored = "";
    return this.built;
  }

  private shortBacklog(): Buffer {
    const { backlog } = this;
    const emulator = this.backlogBytes > 0 ? this.withModes() : undefined;
    const feedReturns = emulator?.terminal.options.convertEol ?? this.pipe;
    const short =
      (emulator?.scrollsWhole ?? true) ? skipAhead(backlog, this.size.rows, feedReturns) : Buffer.concat(backlog);
    this.backlog = [short];
    this.backlogBytes = short.length;
    return short;
  }
}
