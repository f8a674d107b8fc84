import { setTimeout as delay } from "node:timers/promises";
import type { BridgeControl, Machine } from "../../protocol/bridge.js";
import type { Handler } from "../../protocol/channel.js";
import { TermcueError } from "../../protocol/errors.js";
import { DEFAULTS, LIMITS, setting } from "../../protocol/limits.js";
import type { Hello } from "../../protocol/requests.js";
import { Link } from "./link.js";

/** Between tries to get back a link that dropped during a call. */
const RETRY_MS = 1000;

/** Another machine, over as many links, one after another, as it takes. */
export class Remote {
  /** As of the last `dial` or `isRunning`. */
  machine: Machine | undefined;
  /** By this the engine knows the caller again on a new link. */
  private readonly id = crypto.randomUUID();
  private readonly silenceMs = Math.min(setting("TERMCUE_LINK_MS", DEFAULTS.linkMs), LIMITS.timeoutMs);
  private link: Link | undefined;
  private readonly unanswered: string[] = [];
  private closed = false;

  constructor(
    private readonly via: string,
    private readonly onNotice: Handler,
  ) {}

  /** A link that leads to the engine. `midCall`: one has just dropped, so a network that is down gets time to return. */
  async dial(hello: Hello, passive: boolean | undefined, midCall: boolean): Promise<Link> {
    const deadline = Date.now() + (midCall && !passive ? this.silenceMs : 0);
    for (;;) {
      try {
        // The far side cannot tell whether a process on this one has ended.
        this.machine = await this.ask("dial", { hello: { ...hello, durable: true, link: this.id }, passive });
        const link = this.link as Link;
        for (const key of this.unanswered.splice(0)) link.notify("cancel", key);
        return link;
      } catch (error) {
        if (TermcueError.from(error).code !== "linkFailed" || Date.now() >= deadline) throw error;
        await delay(RETRY_MS, undefined, { ref: false });
      }
    }
  }

  /** For a call that ended while there was no link. Its reply's output then comes with the next one. */
  cancelLater(key: string): void {
    if (this.machine) this.unanswered.push(key);
  }

  async isRunning(): Promise<boolean> {
    const { machine, running } = await this.ask("look", {});
    this.machine = machine;
    return running;
  }

  async ask<M extends keyof BridgeControl>(method: M, params: BridgeControl[M][0]): Promise<BridgeControl[M][1]> {
    // Nothing of a link keeps this process alive.
    const hold = setTimeout(() => {}, LIMITS.timeoutMs);
    try {
      for (;;) {
        if (this.closed) throw new TermcueError("connectionClosed", "This connection was closed. Connect again.");
        const fresh = !this.link || this.link.stream.destroyed;
        if (fresh) this.link = new Link(this.via, this.silenceMs, this.onNotice);
        try {
          return await (this.link as Link).request(method, params);
        } catch (error) {
          if (TermcueError.from(error).code !== "connectionClosed" || this.closed) throw error;
          if (fresh) throw new TermcueError("linkFailed", "The link dropped as soon as it was made. Try again.");
        }
      }
    } finally {
      clearTimeout(hold);
    }
  }

  close(): void {
    this.closed = true;
    this.link?.finish();
  }
}
