import { setTimeout as delay } from "node:timers/promises";
import type { Client } from "../client/client.js";
import { longPoll, POLL_MS } from "../client/long-poll.js";
import { launchOf } from "../client/requests.js";
import { TermcueError } from "../protocol/errors.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";

/** The pause after a failure doubles, so that a lasting fault, such as an unusable state folder, keeps no core busy. */
const LOCAL_RETRY_MS = { first: 500, most: 2000 };
/** Each try at a machine that is down is a login, so the tries become rare. */
const REMOTE_RETRY_MS = { first: 1000, most: 60_000 };

/** "stopped" means that the machine answers, and termcue is not running on it. */
export type Update =
  | { state: "connected"; snapshot: WorkspaceSnapshot }
  | { state: "stopped" }
  | { state: "unreachable"; error: TermcueError };

/** It is called for each change, and after each failed try. If it returns a promise, the next update waits for that. */
export type Listener = (update: Update) => unknown;

export interface SubscribeOptions {
  /** Asks for workspaces, origins and approval requests too. The subscriber must let the person answer those. */
  layout?: boolean;
  /** No person is looking, so an agent that asks for one must not be told that there is. */
  unseen?: boolean;
  /** It runs before the first snapshot, and is tried again with the connection until it has succeeded once. */
  prepare?(): Promise<void>;
}

/**
 * Follows one engine's snapshots until it is closed, and holds the viewers' only reconnect loop. The client hides an
 * engine's restart and a brief loss of the link, so a failure here means that termcue has stopped or cannot be reached.
 * With a passive client, it never starts termcue.
 */
export class Subscription {
  private readonly closing = new AbortController();
  private pause = new AbortController();
  private prepared = false;

  constructor(
    private readonly client: Client,
    private readonly options: SubscribeOptions,
    private readonly listener: Listener,
  ) {
    void this.run();
  }

  /** Ends the pause between two tries, for a caller that has just started termcue. */
  retryNow(): void {
    this.pause.abort();
  }

  close(): void {
    this.closing.abort();
    this.pause.abort();
  }

  private async run(): Promise<void> {
    const { signal } = this.closing;
    const { first, most } = this.client.via ? REMOTE_RETRY_MS : LOCAL_RETRY_MS;
    for (let pauseMs = first; !signal.aborted; ) {
      this.pause = new AbortController();
      try {
        if (!this.prepared) await this.options.prepare?.();
        this.prepared = true;
        for await (const snapshot of this.snapshots()) {
          pauseMs = first;
          await this.deliver({ state: "connected", snapshot });
        }
      } catch (thrown) {
        const error = TermcueError.from(thrown);
        const stopped = await this.meansStopped(error);
        await this.deliver(stopped ? { state: "stopped" } : { state: "unreachable", error });
        // A stopped termcue is asked over the link that is already open, which costs no login.
        if (stopped) pauseMs = first;
        // A server bans an address after a few refused logins in quick succession.
        if (error.code === "loginFailed") pauseMs = most;
        await delay(pauseMs, undefined, { signal: this.pause.signal, ref: false }).catch(() => {});
        if (!stopped) pauseMs = Math.min(2 * pauseMs, most);
      }
    }
  }

  private async *snapshots(): AsyncGenerator<WorkspaceSnapshot> {
    const { client } = this;
    const { layout, unseen } = this.options;
    const { signal } = this.closing;
    const next = (after?: string): Promise<WorkspaceSnapshot> =>
      client.call("snapshot", { after, layout, unseen }, { signal, timeoutMs: POLL_MS });
    for await (const snapshot of longPoll(signal, next)) {
      // A pane that is left from before a stop needs a new shell, and only a viewer has an environment to give it.
      if (Object.values(snapshot.panes).some(({ dormant }) => dormant))
        await client.call("restore", { launch: launchOf({}) });
      else yield snapshot;
    }
  }

  /** A termcue that hangs, or that fails to start, gives the same code, and the person needs to see those errors. */
  private async meansStopped({ code }: TermcueError): Promise<boolean> {
    return this.prepared && code === "engineUnavailable" && !(await this.client.isRunning().catch(() => true));
  }

  private async deliver(update: Update): Promise<void> {
    if (!this.closing.signal.aborted) await this.listener(update);
  }
}
