import { platform } from "../../platform/index.js";
import { DEFAULTS, LIMITS, setting } from "../../protocol/limits.js";
import type { Caller } from "../core/call.js";
import type { Registry } from "../core/registry.js";
import type { ClientId } from "../core/terminal/kind.js";
import type { Terminal } from "../core/terminal/terminal.js";

const CHECK_MS = 1000;

const clientOf = ({ kind }: Terminal): ClientId | undefined => ("endsWith" in kind ? kind.endsWith : undefined);

/** Ends the commands without a name whose caller asked for that when it goes. One whose link drops has not gone. */
export class Disconnects {
  /** For each caller on another machine: its connection, or the timer that gives up on it. */
  private readonly links = new Map<string, { caller?: Caller; release: () => void }>();

  constructor(private readonly registry: Registry) {
    // A caller that was idle when the last engine died has no connection to this one, whose end would tell.
    const inherited = registry.all().filter((each) => typeof clientOf(each) === "number");
    const check = (): void => {
      const left = inherited.filter(({ lifecycle, closed }) => lifecycle !== "removed" && !closed);
      void this.end(left.filter((each) => platform.processes.isGone(clientOf(each) as number)));
      if (left.length > 0) setTimeout(check, CHECK_MS);
    };
    check();
    for (const link of new Set(registry.all().map(clientOf))) if (typeof link === "string") this.awaitReturn(link);
  }

  /** Hangs up on the same caller's last link, which may only seem alive, and could yet deliver a request twice. */
  onConnect(caller: Caller, hangUp: () => void): void {
    if (caller.link === undefined) return;
    this.links.get(caller.link)?.release();
    this.links.set(caller.link, { caller, release: hangUp });
  }

  onDisconnect(caller: Caller): void {
    const { owner, pid, link, tied, left } = caller;
    if (link !== undefined) {
      if (this.links.get(link)?.caller !== caller) return;
      this.links.delete(link);
    }
    if (!tied) return;
    if (link !== undefined && !left) this.awaitReturn(link);
    else void this.end(this.endingWith(link ?? pid).filter(({ spec }) => spec.owner === owner));
  }

  private awaitReturn(link: string): void {
    const giveUp = (): void => {
      this.links.delete(link);
      void this.end(this.endingWith(link));
    };
    const timer = setTimeout(giveUp, Math.min(setting("TERMCUE_RETURN_MS", DEFAULTS.returnMs), LIMITS.timeoutMs));
    this.links.set(link, { release: () => clearTimeout(timer) });
  }

  private endingWith(client: ClientId): Terminal[] {
    return this.registry.all().filter((each) => clientOf(each) === client);
  }

  private end(terminals: Terminal[]): Promise<unknown> {
    return Promise.allSettled(terminals.map((terminal) => terminal.kill()));
  }
}
