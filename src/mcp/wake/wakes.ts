// The wakes that this server owes its host. They wait on the server's own connection, so they have its owner, its access
// and its way to another machine, they are repeated for a new engine, and they end with the server.
import { setMaxListeners } from "node:events";
import type { Client } from "../../client/client.js";
import { POLL_MS } from "../../client/long-poll.js";
import { TermcueError } from "../../protocol/errors.js";
import type { Condition } from "../../protocol/requests.js";
import type { Reply, TerminalInfo } from "../../protocol/types.js";
import { cueMessage, failureMessage } from "./message.js";
import type { Waker } from "./waker.js";

export interface Wake {
  /** The first of these to reach a cue wakes the agent. */
  terminals: TerminalInfo[];
  condition?: Condition;
  waker: Waker;
}

/** Whether a reply leaves nothing to be woken for. After a question or a port there is still the end to come. */
export const isFinal = ({ cue, met }: Partial<Reply>, condition: Condition | undefined): boolean =>
  cue === "exit" || cue === "done" || (condition !== undefined && met === true);

/** A host may move a slow call to the background, and its agent may then go idle. */
export interface Background {
  afterMs: number;
  /** Whether the call waits on this terminal, so that its own answer will wake the agent. */
  awaits: (name: string) => boolean;
}

export class Wakes {
  private readonly pending = new Set<Wake>();
  private watching = new AbortController();
  /** For each call that is under way, the terminals that are not watched because of it. */
  private readonly calls = new Set<{ pauses: (name: string) => boolean }>();
  private closed = false;

  constructor(private readonly client: Client) {}

  /**
   * Runs a tool call. Nothing is watched meanwhile: the agent is awake, and the reply may give the very cue that a wake
   * waits for. Cues stand until a reply has given them, so none is missed.
   */
  async during<T extends { data: unknown }>(call: () => Promise<T>, background?: Background): Promise<T> {
    const underWay = { pauses: (_name: string) => true };
    this.calls.add(underWay);
    this.watching.abort();
    const timer =
      background &&
      setTimeout(() => {
        underWay.pauses = background.awaits;
        this.watchAll();
      }, background.afterMs);
    try {
      const result = await call();
      const reply = (result.data ?? {}) as Partial<Reply>;
      for (const wake of this.pending)
        if (isFinal(reply, wake.condition)) this.forget(wake, ({ logs }) => logs.plain === reply.log);
      return result;
    } finally {
      clearTimeout(timer);
      this.calls.delete(underWay);
      this.watchAll();
    }
  }

  /** Call it inside `during`. It takes these terminals over from earlier wakes, so that one cue wakes once. */
  add(wake: Wake): void {
    for (const earlier of this.pending)
      this.forget(earlier, ({ paneId }) => wake.terminals.some((each) => each.paneId === paneId));
    if (this.closed) wake.waker.release();
    else this.pending.add(wake);
  }

  close(): void {
    this.closed = true;
    this.watching.abort();
    for (const wake of this.pending) this.forget(wake, () => true);
  }

  private watchAll(): void {
    this.watching.abort();
    if (this.pending.size === 0) return;
    this.watching = new AbortController();
    for (const wake of this.pending) void this.watch(wake, this.watching.signal);
  }

  private async watch(wake: Wake, paused: AbortSignal): Promise<void> {
    const over = new AbortController();
    const signal = AbortSignal.any([paused, over.signal]);
    // Each terminal's call listens to it.
    setMaxListeners(0, signal);
    const follow = async (terminal: TerminalInfo): Promise<void> => {
      const message = await this.nextMessage(terminal, wake.condition, signal);
      if (signal.aborted) return;
      if (message === undefined) return this.forget(wake, (each) => each === terminal);
      over.abort();
      this.pending.delete(wake);
      await wake.waker.wake(message).catch((error) => console.error(`termcue: a wake failed: ${error.message}`));
    };
    const isWatched = ({ name }: TerminalInfo): boolean => ![...this.calls].some(({ pauses }) => pauses(name));
    await Promise.all(wake.terminals.filter(isWatched).map(follow));
  }

  /** Resolves with nothing if the agent knows of the terminal's end, or has killed it. */
  private async nextMessage(
    { name, paneId: id }: TerminalInfo,
    condition: Condition | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    try {
      for (;;) {
        const event = await this.client.call(
          "nextCue",
          { terminal: { name, id }, condition },
          { signal, timeoutMs: POLL_MS },
        );
        if (event?.cue !== "timeout") return event ? cueMessage(event) : undefined;
      }
    } catch (thrown) {
      const { code } = TermcueError.from(thrown);
      // An agent that was promised a wake must not sleep on for ever because, say, the link is down.
      return code === "terminalNotFound" ? undefined : failureMessage(name, code);
    }
  }

  private forget(wake: Wake, isMeant: (terminal: TerminalInfo) => boolean): void {
    wake.terminals = wake.terminals.filter((each) => !isMeant(each));
    if (wake.terminals.length === 0 && this.pending.delete(wake)) wake.waker.release();
  }
}
