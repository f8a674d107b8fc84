import { setTimeout as delay } from "node:timers/promises";
import { TermcueError } from "../protocol/errors.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import { refOf } from "../viewer/panes.js";
import type { WatchOptions } from "../viewer/viewer.js";
import type { HubContext } from "./context.js";

/** A fault that lasts, such as an unusable state folder, must not keep a core busy. */
const RETRY_MS = 2000;

/** Runs `follow` until it returns or the signal aborts. A failure is shown, and it is tried again. */
export async function keepFollowing(
  context: HubContext,
  signal: AbortSignal,
  follow: () => Promise<void>,
): Promise<void> {
  while (!signal.aborted) {
    try {
      return await follow();
    } catch (error) {
      context.fail(error);
      await delay(RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }
}

/** What is known of a terminal that was removed. */
export const asEnded = (terminal: Summary): Summary => ({
  ...terminal,
  status: "exited",
  state: "exited",
  ports: [],
  message: undefined,
});

/** The newest frame of the one terminal that a view shows. */
export class FrameWatcher {
  frame: Frame | undefined;
  private following: { key: string; stop: AbortController } | undefined;

  constructor(
    private readonly context: HubContext,
    private readonly onFrame?: () => void,
  ) {}

  /** Call it at each draw. It starts again only for another terminal or other options. */
  follow(terminal: Summary, options: Omit<WatchOptions, "signal">): void {
    const key = JSON.stringify([terminal.terminalId, options]);
    if (key === this.following?.key) return;
    this.stop();
    if (this.frame?.terminal.terminalId !== terminal.terminalId) this.frame = undefined;
    this.following = { key, stop: new AbortController() };
    const { signal } = this.following.stop;
    void keepFollowing(this.context, signal, () => this.receive(terminal, { ...options, signal }));
  }

  stop(): void {
    this.following?.stop.abort();
    this.following = undefined;
  }

  private async receive(terminal: Summary, options: WatchOptions): Promise<void> {
    const { host } = this.context;
    const take = (frame: Frame): void => {
      if (options.signal.aborted) return;
      this.frame = frame;
      this.onFrame?.();
      host.requestRender();
    };
    try {
      for await (const frame of host.viewer.frames(refOf(terminal), options)) take(frame);
    } catch (error) {
      if (TermcueError.from(error).code !== "terminalNotFound") throw error;
      const last = this.frame ?? { stamp: "", terminal, rows: [], fullScreen: false };
      take({ ...last, terminal: asEnded(last.terminal), cursor: undefined, modes: [] });
    }
  }
}
