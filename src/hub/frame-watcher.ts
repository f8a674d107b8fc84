import { TermcueError } from "../protocol/errors.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import { asEnded, refOf } from "../viewer/panes.js";
import type { WatchOptions } from "../viewer/viewer.js";
import type { HubContext } from "./context.js";

/** The newest frame of the one terminal that a view shows. */
export class FrameWatcher {
  frame: Frame | undefined;
  private following: { key: string; stop: AbortController } | undefined;
  /** How many snapshots the hub had when the frames failed. */
  private failedAt: number | undefined;

  constructor(
    private readonly context: HubContext,
    private readonly onFrame?: () => void,
  ) {}

  /**
   * Call it at each draw. It starts again for another terminal or other options. After a failure it waits for the next
   * snapshot, which shows that the subscription has reached the engine again.
   */
  follow(terminal: Summary, options: Omit<WatchOptions, "signal">): void {
    const key = JSON.stringify([terminal.terminalId, options]);
    const retry = this.failedAt !== undefined && this.failedAt < this.context.snapshotCount;
    if (key === this.following?.key && !retry) return;
    this.stop();
    if (this.frame?.terminal.terminalId !== terminal.terminalId) this.frame = undefined;
    this.following = { key, stop: new AbortController() };
    void this.receive(terminal, { ...options, signal: this.following.stop.signal });
  }

  stop(): void {
    this.following?.stop.abort();
    this.following = undefined;
    this.failedAt = undefined;
  }

  private async receive(terminal: Summary, options: WatchOptions): Promise<void> {
    const { context } = this;
    const take = (frame: Frame): void => {
      if (options.signal.aborted) return;
      this.frame = frame;
      this.onFrame?.();
      context.host.requestRender();
    };
    try {
      for await (const frame of context.host.viewer.frames(refOf(terminal), options)) take(frame);
    } catch (error) {
      if (TermcueError.from(error).code === "terminalNotFound") {
        const last = this.frame ?? { stamp: "", terminal, rows: [], fullScreen: false };
        take({ ...last, terminal: asEnded(last.terminal), cursor: undefined, modes: [] });
      } else if (!options.signal.aborted) {
        this.failedAt = context.snapshotCount;
        context.fail(error);
      }
    }
  }
}
