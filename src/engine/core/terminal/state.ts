// What outlives an engine. The keeper holds it for a successor, and a record on disk holds it for a later keeper.

import type { Size } from "../../../protocol/keeper.js";
import type { DisplayState } from "../../../screen/display.js";
import type { LogFileState } from "../../../store/log-file.js";
import type { RecorderState } from "./command-recorder.js";
import type { CommandRecord } from "./commands.js";
import type { CursorsState } from "./cursors.js";
import type { EchoState } from "./echo.js";
import type { TerminalKind } from "./kind.js";
import type { LastInput } from "./last-input.js";
import type { Progress } from "./progress.js";
import type { ShellKind, ShellState } from "./shell.js";

/** Of metadata and checkpoints, which a newer engine may get from the keeper. A change to either needs a migration. */
export const STATE_VERSION = 1;

/** Fixed when the terminal opens. */
export interface TerminalSpec {
  id: string;
  name: string;
  space: string;
  kind: TerminalKind;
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
  /** With `command`, all that is needed to start it again. Absent if the request held a secret or set variables. */
  relaunch?: { argv?: string[]; shell?: string; interactive?: boolean };
  /** Its caller turned masking off. */
  unmasked?: boolean;
}

/** What callers change. Saved before any answer that depends on it. */
export interface Metadata {
  version: number;
  spec: TerminalSpec;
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
