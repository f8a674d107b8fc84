import type { Client } from "../client/client.js";
import type { Size } from "../protocol/keeper.js";
import type { TerminalRef } from "../protocol/requests.js";

/** No program is made larger than this for a viewer. */
export const MAX_VIEW: Size = { cols: 500, rows: 200 };

/** A viewer that is closing waits no longer than this for a machine that does not answer. */
const UNFIT_MS = 10_000;

/** The size that a program gets in this much room. */
export const sizeIn = ({ cols, rows }: Size): Size => ({
  cols: Math.max(2, Math.min(cols, MAX_VIEW.cols)),
  rows: Math.max(1, Math.min(rows, MAX_VIEW.rows)),
});

export const isSameSize = (a: Size, b: Size | undefined): boolean => a.cols === b?.cols && a.rows === b.rows;

/** The sizes that one viewer has given to programs, and those that they had before. */
export class Sizes {
  /** Resolves once every change that was asked for has been tried. */
  settled: Promise<unknown> = Promise.resolve();
  private readonly fitted = new Map<TerminalRef["id"], { before: Size; now: Size }>();

  constructor(private readonly client: Client) {}

  fit(terminal: TerminalRef, room: Size): Promise<void> {
    return this.inTurn(async () => {
      const { cols, rows } = this.fitted.get(terminal.id)?.before ?? (await this.client.call("info", { terminal }));
      const now = sizeIn(room);
      await this.client.call("resize", { terminal, ...now });
      this.fitted.set(terminal.id, { before: { cols, rows }, now });
    });
  }

  unfit(terminal: TerminalRef): Promise<void> {
    return this.inTurn(async () => {
      const sizes = this.fitted.get(terminal.id);
      if (!sizes) return;
      this.fitted.delete(terminal.id);
      const options = { signal: AbortSignal.timeout(UNFIT_MS) };
      // A size that the agent or another viewer has set since then stands.
      if (isSameSize(await this.client.call("info", { terminal }, options), sizes.now))
        await this.client.call("resize", { terminal, ...sizes.before }, options);
    });
  }

  /** A pipe or an ended program has no size to change, and can be looked at all the same. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.settled.then(change).catch(() => {});
    this.settled = done;
    return done;
  }
}
