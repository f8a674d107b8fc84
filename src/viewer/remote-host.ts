import { setTimeout as delay } from "node:timers/promises";
import { TermcueError } from "../protocol/errors.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { Viewer } from "./viewer.js";

/** Each try at a machine that is down is a login, so they grow rare. A stopped termcue is asked over the link that stands. */
const RETRY_MS = { first: 1000, most: 60_000 };

const STOPPED = new TermcueError("engineUnavailable", "termcue is not running there. Any command starts it.");

/** One of the machines that a person follows, and what was last seen of it. */
export class Station {
  readonly label: string;
  readonly viewer: Viewer;
  snapshot: WorkspaceSnapshot | undefined;
  /** Why it cannot be seen now. */
  trouble: TermcueError | undefined;

  constructor(via: string | undefined) {
    this.label = via ?? "here";
    this.viewer = new Viewer({ via, passive: true });
  }

  /** Whether one of its terminals, panes, splits, tabs, workspaces, origins or questions has this id. */
  has(id: string): boolean {
    const { terminals = [], workspaces, origins, questions } = this.snapshot ?? {};
    if (terminals.some(({ terminalId }) => terminalId === id)) return true;
    return JSON.stringify([workspaces, origins, questions]).includes(JSON.stringify(id));
  }

  /** Never fails. It starts termcue there if need be, but only the first time that the machine answers. */
  async follow(signal: AbortSignal, onChange: (before: WorkspaceSnapshot | undefined) => void): Promise<void> {
    let [pauseMs, met] = [RETRY_MS.first, false];
    const see = (snapshot: WorkspaceSnapshot | undefined, trouble?: TermcueError): void => {
      const before = this.snapshot;
      Object.assign(this, { snapshot, trouble });
      onChange(before);
    };
    while (!signal.aborted) {
      try {
        if (!met && !(await this.viewer.isRunning())) await this.viewer.start();
        met = true;
        for await (const snapshot of this.viewer.desks(signal)) {
          pauseMs = RETRY_MS.first;
          see(snapshot);
        }
      } catch (thrown) {
        const error = TermcueError.from(thrown);
        const stopped = met && error.code === "engineUnavailable";
        if (stopped) see(undefined, STOPPED);
        else see(this.snapshot, error);
        // A server bans an address after a few refused logins in quick succession.
        if (error.code === "loginFailed") pauseMs = RETRY_MS.most;
        await delay(pauseMs, undefined, { signal }).catch(() => {});
        pauseMs = stopped ? RETRY_MS.first : Math.min(2 * pauseMs, RETRY_MS.most);
      }
    }
  }
}
