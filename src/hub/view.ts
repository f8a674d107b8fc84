import { TermcueError } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import { refOf } from "../viewer/viewer.js";
import type { HubOptions } from "./host.js";
import type { Mouse } from "./mouse.js";

/** What a view draws. Only the PTY view has a cursor and modes. */
export type Picture = Pick<Frame, "rows" | "cursor"> & { modes?: number[] };

export interface View {
  draw(size: Size): Picture;
  input(data: string): void;
  mouse(mouse: Mouse): void;
  /** It is no longer shown, and stops following its terminal. */
  hide(): void;
}

/** Long enough to read a sentence. */
const NOTICE_MS = 4000;

/** What the views share: the host, the moves between them, and the line that says how an action went. */
export class Stage {
  /** The newest overview, before the host's filter. */
  terminals: Summary[] = [];
  notice: { text: string; failed: boolean } | undefined;
  /** Settles when all that the person asked for has been done. */
  finished: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly host: HubOptions,
    /** Shows a terminal, or the list, and passes on what was typed ahead. */
    readonly show: (terminal?: Summary, typed?: string[]) => void,
  ) {}

  /** A frame is first to know of control and of the end, but no frame comes for a new port or a new question. */
  refreshed(terminal: Summary): Summary {
    const listed = this.terminals.find(({ paneId }) => paneId === terminal.paneId);
    if (!listed || terminal.state === "exited") return terminal;
    const known = [terminal, listed].some(({ state }) => ["asked", "person", "exited"].includes(state));
    return { ...terminal, ports: listed.ports, state: known ? terminal.state : listed.state };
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
      this.tell(`${terminal.name} has already ended.`);
      return;
    }
    const done = action === "interrupt" ? "Interrupted" : "Terminated";
    const sent = this.host.viewer[action](refOf(terminal));
    this.finish(sent.then(() => this.tell(`${done} ${terminal.name}.`), this.fail));
  }

  finish(action: Promise<unknown>): void {
    this.finished = this.finished.then(() => action);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
