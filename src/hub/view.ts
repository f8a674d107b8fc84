import type { Size } from "../protocol/keeper.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import type { ShellTarget } from "../viewer/viewer.js";
import type { Mouse } from "./mouse.js";

/** What a view draws. It has a cursor and modes only while the person types in a terminal. */
export type Picture = Pick<Frame, "rows" | "cursor"> & { modes?: number[] };

export interface View {
  /** Its keys go to a terminal. */
  readonly typing?: boolean;
  draw(size: Size): Picture;
  input(data: string): void;
  mouse?(mouse: Mouse): void;
  /** The context has a new snapshot. */
  update?(): void;
  /** It is no longer shown, and stops following its terminals. */
  hide?(): void;
}

export const CLOSE_KEYS = ["q", "escape", "alt+s", "ctrl+c"];
export const BACK_KEYS = ["ctrl+]", "escape", "q"];

/** What a dialog asks. */
export interface Prompt {
  /** Both are untrusted. */
  title: string;
  details: string[];
  choices: [label: string, act: () => void][];
  /** The label of the choice that does nothing. */
  dismiss: string;
}

/** The ways from one view to another. */
export interface Navigation {
  /** With this terminal selected, if it is listed. */
  list(terminal?: Summary): void;
  /** To type in, or to read if it is a pipe. */
  open(terminal: Summary): void;
  /** A pipe's output, alone. */
  output(terminal: Summary): void;
  /** The tab that has this pane, with the keys that arrange it. */
  tab(paneId: string): void;
  origins(): void;
  /** Opens a shell of the person's own, to type in. */
  shell(where: ShellTarget): void;
  ask(prompt: Prompt): void;
  /** The screen changed by itself. Keys are dropped until they pause, since they were meant for what showed before. */
  settle(): void;
}
