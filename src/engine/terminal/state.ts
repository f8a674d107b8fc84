// What outlives an engine. The keeper holds it for a successor, and a record on disk holds it for a later keeper.
import type { Exit, Size } from "../../protocol/keeper.js";
import type { ProcessName } from "../../protocol/types.js";
import type { DisplayState } from "../../screen/display.js";
import type { Position } from "../../screen/transcript.js";
import type { LogFileState } from "../../store/log-file.js";
import type { RecorderState } from "./command-recorder.js";
import type { CommandRecord } from "./commands.js";
import type { CursorsState } from "./cursors.js";
import type { EchoState } from "./echo.js";
import type { ScreenBefore } from "./fresh-rows.js";
import type { ShellKind, ShellState } from "./shell.js";

/** Of notes, checkpoints and records alike. A change that an older file would not satisfy needs a migration. */
export const STATE_VERSION = 1;

/** The origin that a process runs inside, itself or by way of one of its tasks. */
export interface Within {
  origin: string;
  task?: boolean;
}

/** Fixed when the terminal opens. */
export interface About {
  id: string;
  name: string;
  space: string;
  /** Its name was made up for it. */
  unnamed: boolean;
  /** It is an exec session, which belongs to its owner and not to its space. */
  exec?: boolean;
  /** A person's own shell, or the pane in which they run an agent. */
  personal?: boolean;
  within?: Within;
  /** The id of the managed task that it is. */
  task?: string;
  /** The caller with whose connection it ends: its pid, or from another machine its link's id. */
  tiedTo?: number | string;
  command: string;
  cwd: string;
  owner: string;
  durable: boolean;
  createdAt: number;
  /** The key of the call that opened it. */
  createdBy: string;
  size: Size;
  pipe: boolean;
  shell?: { kind: ShellKind; nonce: string };
  /** Its caller turned masking off. */
  unmasked?: boolean;
}

/** What callers change. Saved before any answer that depends on it. */
export interface Note {
  version: number;
  about: About;
  cursors?: CursorsState;
  control?: Control;
  /** It stays out of other agents' reach after its own agent has ended. */
  exclusive?: boolean;
  /** Set while a viewer has fitted it to a window. */
  sizeBeforeFit?: Size;
}

/** A person's control of a terminal. It ends only when they say so. */
export interface Control {
  /** The key of the call that began it. */
  key: string;
  /** An agent handed it over, and the person has not typed yet. */
  asked: boolean;
  message?: string;
  /** The owners that have had the `user` cue for it. */
  told: string[];
}

/** The plain facts that the program's events add up to. */
export interface Progress {
  seq: number;
  revision: number;
  lastOutputAt: number;
  masked: number;
  rawLogFailed: boolean;
  rawBytes: number;
  inputs: number;
  /** The keys of the last calls that typed, so that a retry does not type again. */
  inputKeys: string[];
  exit?: Exit;
  leftovers?: ProcessName[];
  notInherited?: string;
  closed: boolean;
}

export interface LastInput {
  /** What the program writes from here on is new. */
  end: Position;
  line: number;
  /** The prompt that it answered, if it answered one. */
  prompt?: string;
  /** The last prompt that any input answered. */
  usualPrompt?: string;
  /** What a full-screen program showed. */
  screen?: ScreenBefore;
  /** It was one line and Enter. */
  oneLine: boolean;
  endsInEscape: boolean;
  entered: boolean;
  jumps: number;
}

/** What the program's events up to `progress.seq` add up to. */
export interface Checkpoint {
  progress: Progress;
  display: DisplayState;
  log: LogFileState;
  echo: EchoState;
  shell?: ShellState;
  commands?: CommandRecord[];
  /** Only for the next engine: it derives from typed text, so no record on disk has it. */
  recorder?: RecorderState;
  lastInput?: LastInput;
}
