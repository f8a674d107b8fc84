import type { Client } from "../client/client.js";
import { TermcueError } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import type { TerminalRef } from "../protocol/requests.js";
import { sizeIn } from "./sizes.js";

/** A viewer that is closing waits no longer than this for a machine that does not answer. */
const UNFIT_MS = 10_000;

/**
 * The terminals that one viewer has fitted to its window. The engine remembers the size to give back, but it ties each
 * fit to a connection, so they are all sent again on a new one.
 */
export class Fits {
  private readonly fitted = new Map<string, { terminal: TerminalRef; size: Size }>();

  constructor(private readonly client: Client) {}

  async fit(terminal: TerminalRef, size: Size): Promise<void> {
    this.fitted.set(keyOf(terminal), { terminal, size });
    // A pipe or an ended program has no size to change, and can be looked at all the same.
    await this.client.call("fit", { terminal, ...sizeIn(size) }).catch((error) => {
      const { code } = TermcueError.from(error);
      if (code === "terminalNotFound" || code === "processFinished") this.forget(terminal);
    });
  }

  async unfit(terminal: TerminalRef): Promise<void> {
    this.forget(terminal);
    await this.client.call("unfit", { terminal }, { signal: AbortSignal.timeout(UNFIT_MS) }).catch(() => {});
  }

  /** It is enough while the connection is down, since the engine gives the size back by itself then. */
  forget(terminal: TerminalRef): void {
    this.fitted.delete(keyOf(terminal));
  }

  /** A person's own shell is left out: it has kept its size, and another window may have set that since. */
  async resend(): Promise<void> {
    if (this.fitted.size === 0) return;
    const snapshot = await this.client.call("snapshot", { unseen: true }).catch(() => undefined);
    if (!snapshot) return;
    for (const { personal, terminalId } of snapshot.terminals) if (personal) this.fitted.delete(terminalId);
    await Promise.all([...this.fitted.values()].map(({ terminal, size }) => this.fit(terminal, size)));
  }
}

const keyOf = ({ id, name }: TerminalRef): string => id ?? name;
