import { TermcueError } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import type { Desk } from "../protocol/workspace.js";
import { refOf, type ShellPlace } from "../viewer/viewer.js";
import type { HubOptions } from "./host.js";
import { isYours, nameOf } from "./labels.js";
import type { Mouse } from "./mouse.js";
import { Places } from "./places.js";
import type { Prompt } from "./sheet.js";

/** What a view draws. It has a cursor and modes only while the person types in a terminal. */
export type Picture = Pick<Frame, "rows" | "cursor"> & { modes?: number[] };

export interface View {
  /** Its keys go to a terminal. */
  readonly typing?: boolean;
  draw(size: Size): Picture;
  input(data: string): void;
  mouse?(mouse: Mouse): void;
  /** The stage has a new desk or overview. */
  update?(): void;
  /** It is no longer shown, and stops following its terminals. */
  hide?(): void;
}

export const CLOSE_KEYS = ["q", "escape", "alt+s", "ctrl+c"];
export const BACK_KEYS = ["ctrl+]", "escape", "q"];

/** The ways from one view to another. */
export interface Moves {
  /** With this terminal selected, if it is listed. */
  list(terminal?: Summary): void;
  /** To type in, or to read if it is a pipe. */
  open(terminal: Summary): void;
  /** A pipe's output, alone. */
  output(terminal: Summary): void;
  /** The tab that has this pane, with the keys that arrange it. */
  tab(pane: string): void;
  origins(): void;
  /** Opens a shell of the person's own, to type in. */
  shell(where: ShellPlace): void;
  ask(prompt: Prompt): void;
  /** The screen changed by itself. Keys are dropped until they pause, since they were meant for what showed before. */
  settle(): void;
}

/** Long enough to read a sentence. */
const NOTICE_MS = 4000;

/** What the views share: the host, the moves between them, and the line that says how an action went. */
export class Stage {
  /** The newest overview, before the host's filter. */
  terminals: Summary[] = [];
  desk: Desk | undefined;
  places = new Places();
  /** False while it shows what an agent chose. The person may be at those terminals in another window, so none is resized. */
  attended = true;
  notice: { text: string; failed: boolean } | undefined;
  /** Settles when all that the person asked for has been done. */
  finished: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly host: HubOptions,
    readonly go: Moves,
  ) {}

  /** A frame is first to know of control and of the end, but no frame comes for a new port or a new question. */
  refreshed(terminal: Summary): Summary {
    const listed = this.terminals.find(({ paneId }) => paneId === terminal.paneId);
    if (!listed || terminal.state === "exited") return terminal;
    const known = [terminal, listed].some(({ state }) => ["asked", "person", "exited"].includes(state));
    return {
      ...terminal,
      ports: listed.ports,
      unreachable: listed.unreachable,
      state: known ? terminal.state : listed.state,
    };
  }

  /** Whether an agent has control, and a key would take it. */
  isTakeable(terminal: Summary): boolean {
    const { status, personal, pipe } = terminal;
    const unfit = personal || pipe || this.places.of(terminal)?.origin || this.host.viewOnly?.(terminal);
    return status === "running" && !unfit && !isYours(terminal);
  }

  tell(text: string, failed = false): void {
    this.notice = { text, failed };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.notice = undefined;
      this.host.requestRender();
    }, NOTICE_MS).unref();
    this.host.requestRender();
  }

  readonly fail = (error: unknown): void => this.tell(TermcueError.from(error).message, true);

  signal(terminal: Summary, action: "interrupt" | "terminate"): void {
    if (terminal.status === "exited") {
      this.tell(`${nameOf(terminal)} has already ended.`);
      return;
    }
    const done = action === "interrupt" ? "Interrupted" : "Terminated";
    this.act(this.host.viewer[action](refOf(terminal)), `${done} ${nameOf(terminal)}.`);
  }

  /** Says how a request went. */
  act(request: Promise<unknown>, done?: string): void {
    this.finish(request.then(() => done && this.tell(done), this.fail));
  }

  finish(action: Promise<unknown>): void {
    this.finished = this.finished.then(() => action);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
