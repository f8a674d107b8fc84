import type { EventEmitter } from "node:events";
import type { Position } from "../../../screen/transcript.js";
import type { Call } from "../call.js";
import type { Terminal } from "../terminal/terminal.js";

/** A program that dies inside a synchronized frame never closes it. */
const FRAME_MS = 2000;

/** Programs seldom begin to ask or to listen without a word, so after this much silence a look can wait. */
const SILENT_MS = 2000;

/**
 * The one way to wait. A check runs after each event and whenever it asks to, until it finds
 * something, the call's deadline passes or the call is cancelled.
 */
export class Waiting {
  private readonly sources: [emitter: EventEmitter, event: string, listener: () => void][] = [];
  private due = Number.POSITIVE_INFINITY;
  private woken = false;
  private resume: (() => void) | undefined;

  constructor(
    readonly call: Call,
    private readonly deadline: number = call.startedAt + call.timeoutMs,
  ) {}

  /** Has the check run after each such event. */
  wakeOn<Events extends Record<keyof Events, unknown[]>, Name extends keyof Events & string>(
    emitter: EventEmitter<Events>,
    event: Name,
    listener: (...details: Events[Name]) => void = this.wake,
  ): this {
    this.sources.push([emitter as EventEmitter, event, listener as () => void]);
    return this;
  }

  checkIn(ms: number): void {
    this.due = Math.min(this.due, performance.now() + ms);
  }

  /** Whether that long has passed since `since`. If not, the check runs again when it has. */
  hasLasted(since: number, ms: number): boolean {
    const left = since + ms - performance.now();
    if (left > 0) this.checkIn(left);
    return left <= 0;
  }

  readonly wake = (): void => {
    this.woken = true;
    this.resume?.();
  };

  /** Resolves with nothing at the deadline. The check always runs at least once. */
  async until<T>(check: () => T | undefined | Promise<T | undefined>): Promise<T | undefined> {
    const { signal } = this.call;
    for (const [emitter, event, listener] of this.sources) emitter.on(event, listener);
    try {
      for (;;) {
        this.woken = false;
        this.due = this.deadline;
        const found = await check();
        signal.throwIfAborted();
        if (found !== undefined || performance.now() >= this.deadline) return found;
        await this.sleep();
      }
    } finally {
      for (const [emitter, event, listener] of this.sources) emitter.off(event, listener);
    }
  }

  /** Even with no time to wait it lets other terminals' events in. */
  private async sleep(): Promise<void> {
    const ms = this.woken ? 0 : this.due - performance.now();
    const { signal } = this.call;
    let timer: NodeJS.Timeout | undefined;
    signal.addEventListener("abort", this.wake);
    await new Promise<void>((resolve) => {
      this.resume = resolve;
      if (ms > 0) timer = setTimeout(resolve, Math.ceil(ms));
      else setImmediate(resolve);
    });
    clearTimeout(timer);
    signal.removeEventListener("abort", this.wake);
  }
}

/** A wait on one terminal. */
export class Wait extends Waiting {
  /** Told of the place from which the program redrew the log. */
  onRewrite: ((from: Position) => void) | undefined;

  constructor(
    readonly terminal: Terminal,
    call: Call,
    deadline?: number,
  ) {
    super(call, deadline);
    this.wakeOn(terminal.events, "update", (rewritten) => {
      if (rewritten) this.onRewrite?.(rewritten);
      this.wake();
    });
  }

  /** The time between two looks at a silent terminal grows with the number of terminals that the call waits on. */
  paced(ms: number): number {
    return this.terminal.quietMs < SILENT_MS ? ms : ms * Math.max(1, (this.call.waitsOn ?? 1) - 1);
  }

  /** The program is drawing a frame that should not be seen half done. */
  get midFrame(): boolean {
    const { frameOpenedAt, ended } = this.terminal;
    return frameOpenedAt !== undefined && !ended && !this.hasLasted(frameOpenedAt, FRAME_MS);
  }
}
