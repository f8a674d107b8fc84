import { TermcueError } from "../protocol/errors.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import type { Subscription, Update } from "./subscription.js";
import { Viewer } from "./viewer.js";

const STOPPED = new TermcueError("engineUnavailable", "termcue is not running there. Any command starts it.");

/** One of the machines that a person follows, and what was last seen of it. Without `via`, it is this machine. */
export class RemoteHost {
  readonly label: string;
  readonly viewer: Viewer;
  /** It is kept while the machine is unreachable, since its terminals are likely still running. */
  snapshot: WorkspaceSnapshot | undefined;
  /** Why it cannot be seen now. */
  error: TermcueError | undefined;
  private readonly subscription: Subscription;

  constructor(
    via: string | undefined,
    private readonly onChange: (host: RemoteHost, before: WorkspaceSnapshot | undefined) => void,
  ) {
    const viewer = new Viewer({ via, passive: true });
    this.label = via ?? "here";
    this.viewer = viewer;
    // Starting it takes a second login, so the link that is open is asked first.
    const prepare = async (): Promise<void> => {
      if (!(await viewer.client.isRunning())) await viewer.start();
    };
    this.subscription = viewer.subscribe({ layout: true, prepare }, (update) => this.receive(update));
  }

  /** Whether one of its terminals, panes, splits, tabs, workspaces, origins or approval requests has this id. */
  has(id: string): boolean {
    const { terminals = [], workspaces, origins, approvals } = this.snapshot ?? {};
    if (terminals.some(({ terminalId }) => terminalId === id)) return true;
    return JSON.stringify([workspaces, origins, approvals]).includes(JSON.stringify(id));
  }

  close(): void {
    this.subscription.close();
    this.viewer.close();
  }

  private receive(update: Update): void {
    const before = this.snapshot;
    if (update.state === "connected") [this.snapshot, this.error] = [update.snapshot, undefined];
    else if (update.state === "stopped") [this.snapshot, this.error] = [undefined, STOPPED];
    else this.error = update.error;
    this.onChange(this, before);
  }
}
