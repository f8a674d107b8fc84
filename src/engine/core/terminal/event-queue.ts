import type { StampedEvent } from "../../../protocol/keeper.js";

/** How long one terminal's output may hold up the others. Plain output never takes this long; a storm of redraws can. */
const TURN_MS = 10;

export interface EventSink {
  /** Returns the part of the body that it had no time for. */
  apply(event: StampedEvent, body: Buffer, deadline: number): Buffer;
  /** Stops or resumes the flow of events. */
  pause(paused: boolean): void;
}

/** Applies one terminal's events in order. If its output is slow to draw, it takes turns with the others, and its program waits. */
export class EventQueue {
  private readonly items: { event: StampedEvent; body: Buffer }[] = [];
  /** Set while there is a backlog. */
  private backlog: { cleared: Promise<void>; resolve: () => void } | undefined;

  constructor(private readonly sink: EventSink) {}

  /** Nothing, unless events are waiting. */
  get caughtUp(): Promise<void> | undefined {
    return this.backlog?.cleared;
  }

  add(event: StampedEvent, body: Buffer, atOnce: boolean): void {
    this.items.push({ event, body });
    if (this.backlog || this.work(atOnce ? Number.POSITIVE_INFINITY : TURN_MS)) return;
    let resolve = (): void => {};
    const cleared = new Promise<void>((done) => {
      resolve = done;
    });
    this.backlog = { cleared, resolve };
    this.sink.pause(true);
    setImmediate(() => this.resume());
  }

  discard(): void {
    this.items.length = 0;
  }

  private resume(): void {
    if (!this.work(TURN_MS)) {
      setImmediate(() => this.resume());
      return;
    }
    this.backlog?.resolve();
    this.backlog = undefined;
    this.sink.pause(false);
  }

  /** Returns whether it got through them. */
  private work(ms: number): boolean {
    const { items } = this;
    const deadline = performance.now() + ms;
    for (let item = items[0]; item; item = items[0]) {
      item.body = this.sink.apply(item.event, item.body, deadline);
      if (item.body.length === 0) items.shift();
      if (performance.now() > deadline) break;
    }
    return items.length === 0;
  }
}
