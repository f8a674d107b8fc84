import { TermcueError } from "../protocol/errors.js";
import type { Summary } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { isShared, refOf } from "../viewer/panes.js";
import { nameOf } from "./format.js";
import type { HubOptions } from "./host.js";
import { PaneIndex } from "./pane-index.js";
import type { Navigation } from "./view.js";

/** Long enough to read a sentence. */
const NOTICE_MS = 4000;

/** What the views share: the host, the navigation between them, and the line that says how an action went. */
export class HubContext {
  /** The terminals of the newest snapshot, before the host's filter. */
  terminals: Summary[] = [];
  /** The newest snapshot, in a hub that shows workspaces. */
  snapshot: WorkspaceSnapshot | undefined;
  /** How many snapshots have arrived. */
  snapshotCount = 0;
  paneIndex = new PaneIndex();
  /** False while it shows what an agent chose. The person may be at those terminals in another window, so none is resized. */
  mayResize = true;
  notice: { text: string; failed: boolean } | undefined;
  /** Settles when all that the person asked for has been done. */
  finished: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    readonly host: HubOptions,
    readonly navigate: Navigation,
  ) {}

  /** A frame is first to know of control and of the end, but no frame comes for a new port or a new question. */
  refreshed(terminal: Summary): Summary {
    const listed = this.terminals.find(({ terminalId }) => terminalId === terminal.terminalId);
    if (!listed || terminal.state === "exited") return terminal;
    const known = [terminal, listed].some(({ state }) => ["asked", "person", "exited"].includes(state));
    const released = this.paneIndex.ofTerminal(terminal)?.released;
    return {
      ...terminal,
      ports: listed.ports,
      unreachable: listed.unreachable,
      state: known && !released ? terminal.state : listed.state,
    };
  }

  /** Whether control can pass between an agent and the person at this hub. */
  isShared(terminal: Summary): boolean {
    return (
      isShared({ terminal, released: this.paneIndex.ofTerminal(terminal)?.released }) && !this.host.viewOnly?.(terminal)
    );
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
