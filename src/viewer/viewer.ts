import { setTimeout as delay } from "node:timers/promises";
import { Client, type ClientOptions } from "../client/client.js";
import { launchOf } from "../client/requests.js";
import type { Size } from "../protocol/keeper.js";
import type { Change, Params, Results, TerminalRef } from "../protocol/requests.js";
import type { Frame } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { sizeIn } from "./sizes.js";

export { refOf } from "./panes.js";

/** Frames that follow each other with no key between come no faster than a display shows them. */
const FRAME_MS = 16;
const KEY_MS = 100;
/** How long one request for a change stays open. */
const POLL_MS = 3600_000;
/** A viewer that is closing waits no longer than this for a machine that does not answer. */
const UNFIT_MS = 10_000;

export interface WatchOptions {
  /** Crops the frames. */
  size?: Size;
  /** Asks for this much of the end of the plain log too. */
  logChars?: number;
  /** The least time between frames, for a view that need not be smooth. */
  intervalMs?: number;
  signal: AbortSignal;
}

/** Where a new shell goes. `near` is a terminal on the machine that is meant, where there are several. */
export type ShellTarget = Omit<Params<"openPane">, "launch"> & { cwd?: string; near?: string };

/** What the hub needs, of one machine or of several. */
export type ViewerApi = Omit<Viewer, "client">;

/** A person's connection: what attach, the hub and Pi have in common. */
export class Viewer {
  readonly client: Client;
  private typedAt = Number.NEGATIVE_INFINITY;

  constructor(options: Omit<ClientOptions, "owner" | "durable"> = {}) {
    this.client = new Client({ ...options, owner: "person", durable: true, person: true });
  }

  /** The list of all terminals now, and after each change, until the signal aborts. */
  overviews(signal: AbortSignal, unseen?: boolean): AsyncGenerator<WorkspaceSnapshot> {
    return changes(signal, (after) => this.client.call("snapshot", { after, unseen }, { signal, timeoutMs: POLL_MS }));
  }

  /** The same, with workspaces, origins and questions. Whoever follows it must let the person answer those. */
  async *desks(signal: AbortSignal): AsyncGenerator<WorkspaceSnapshot> {
    const next = (after?: string): Promise<WorkspaceSnapshot> =>
      this.client.call("snapshot", { after, layout: true }, { signal, timeoutMs: POLL_MS });
    for await (const snapshot of changes(signal, next)) {
      // The engine has no environment to give a shell.
      if (Object.values(snapshot.panes).some(({ dormant }) => dormant))
        await this.client.call("restore", { launch: launchOf({}) });
      else yield snapshot;
    }
  }

  snapshot(): Promise<WorkspaceSnapshot> {
    return this.client.call("snapshot", { layout: true });
  }

  isRunning(): Promise<boolean> {
    return this.client.isRunning();
  }

  /** Starts termcue, also for a passive viewer. */
  async start(): Promise<void> {
    const client = new Client({ ...this.client.target, owner: "person", durable: true });
    await client.ready().finally(() => client.close());
  }

  async arrange(change: Change): Promise<void> {
    await this.client.call("arrange", { change });
  }

  /** Opens the person's usual shell in a new tab, or beside a pane. */
  openPane({ cwd, near: _, ...target }: ShellTarget): Promise<Results["openPane"]> {
    return this.client.call("openPane", { launch: launchOf({ cwd }), ...target });
  }

  async answer(question: string, allow: boolean): Promise<void> {
    await this.client.call("answer", { question, allow });
  }

  async changeGrant(origin: string, action: Params<"changeGrant">["action"]): Promise<void> {
    await this.client.call("changeGrant", { origin, action });
  }

  /** A terminal's picture now, and after each change, until the signal aborts. Throws once the terminal is removed. */
  async *frames(terminal: TerminalRef, { size, logChars, intervalMs, signal }: WatchOptions): AsyncGenerator<Frame> {
    let rows: string[] = [];
    const next = async (after?: string): Promise<Frame> => {
      const frame = await this.client.call(
        "watch",
        { terminal, after, ...size, logChars },
        { signal, timeoutMs: POLL_MS },
      );
      rows = frame.rows.map((row, index) => row ?? rows[index] ?? "");
      return { ...frame, rows };
    };
    for await (const frame of changes(signal, next)) {
      yield frame;
      const typing = performance.now() - this.typedAt < KEY_MS;
      if (intervalMs || !typing) await delay(intervalMs ?? FRAME_MS);
    }
  }

  /** Sends what the person typed. Their first keystroke takes control. */
  async type(terminal: TerminalRef, data: Buffer | string): Promise<void> {
    this.typedAt = performance.now();
    await this.client.call("keys", { terminal, bytes: Buffer.from(data).toString("latin1") });
  }

  async takeControl(terminal: TerminalRef): Promise<void> {
    await this.client.call("control", { terminal, take: true });
  }

  async handBack(terminal: TerminalRef): Promise<void> {
    await this.client.call("control", { terminal, take: false });
  }

  /** Makes the program as large as the view, if it can be resized. */
  async fit(terminal: TerminalRef, view: Size): Promise<void> {
    // A pipe or an ended program has no size to change, and can be looked at all the same.
    await this.client.call("fit", { terminal, ...sizeIn(view) }).catch(() => {});
  }

  /** Gives the program the size that it had before `fit`. Call it before `handBack`, so that its agent sees no other. */
  async unfit(terminal: TerminalRef): Promise<void> {
    await this.client.call("unfit", { terminal }, { signal: AbortSignal.timeout(UNFIT_MS) }).catch(() => {});
  }

  async interrupt(terminal: TerminalRef): Promise<void> {
    await this.client.call("signal", { terminal, terminate: false });
  }

  /** Ends its processes. The terminal stays, so that its agent learns how it ended. */
  async terminate(terminal: TerminalRef): Promise<void> {
    await this.client.call("signal", { terminal, terminate: true });
  }

  close(): void {
    this.client.close();
  }
}

async function* changes<T extends { stamp: string }>(
  signal: AbortSignal,
  next: (after?: string) => Promise<T>,
): AsyncGenerator<T> {
  try {
    for (let after: string | undefined; !signal.aborted; ) {
      const value = await next(after);
      if (value.stamp !== after) yield value;
      after = value.stamp;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
