import { setTimeout as delay } from "node:timers/promises";
import { Client, type ClientOptions } from "../client/client.js";
import { longPoll, POLL_MS } from "../client/long-poll.js";
import { launchOf } from "../client/requests.js";
import type { Size } from "../protocol/keeper.js";
import type { Change, Params, Results, TerminalRef } from "../protocol/requests.js";
import type { Frame } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { Fits } from "./fits.js";
import { type Listener, type SubscribeOptions, Subscription } from "./subscription.js";

/** Frames that follow each other with no key between come no faster than a display shows them. */
const FRAME_MS = 16;
const KEY_MS = 100;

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
export interface ViewerApi extends Omit<Viewer, "client" | "fits" | "subscribe"> {
  subscribe(options: SubscribeOptions, listener: Listener): Pick<Subscription, "close">;
}

/** A person's connection to one engine. Attach, the hub, the page's server and Pi each have one. */
export class Viewer {
  readonly client: Client;
  readonly fits: Fits;
  private typedAt = Number.NEGATIVE_INFINITY;

  constructor(options: Omit<ClientOptions, "owner" | "durable" | "onReconnect"> = {}) {
    const onReconnect = (): void => void this.fits.resend();
    this.client = new Client({ ...options, owner: "person", durable: true, person: true, onReconnect });
    this.fits = new Fits(this.client);
  }

  /** Tells the listener of each snapshot, and of each failure to get one, until the subscription is closed. */
  subscribe(options: SubscribeOptions, listener: Listener): Subscription {
    return new Subscription(this.client, options, listener);
  }

  /** The snapshot now, with its layout. */
  snapshot(): Promise<WorkspaceSnapshot> {
    return this.client.call("snapshot", { layout: true });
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

  async answer(requestId: string, allow: boolean): Promise<void> {
    await this.client.call("answer", { question: requestId, allow });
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
    for await (const frame of longPoll(signal, next)) {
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
  fit(terminal: TerminalRef, view: Size): Promise<void> {
    return this.fits.fit(terminal, view);
  }

  /** Gives the program the size that it had before `fit`. Call it before `handBack`, so that its agent sees no other. */
  unfit(terminal: TerminalRef): Promise<void> {
    return this.fits.unfit(terminal);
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
