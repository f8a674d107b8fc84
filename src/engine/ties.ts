import type { Caller } from "./call.js";
import { isGone } from "./owners.js";
import type { Registry } from "./registry.js";
import type { Terminal } from "./terminal/terminal.js";

const CHECK_MS = 1000;

/** Ends the commands without a name whose caller asked for that when it goes. */
export class Ties {
  constructor(private readonly registry: Registry) {
    // A caller that was idle when the last engine died has no connection to this one, whose end would tell.
    const inherited = registry.all().filter(({ about }) => about.tiedTo !== undefined);
    const check = (): void => {
      const left = inherited.filter(({ removed, progress }) => !removed && !progress.closed);
      void this.end(left.filter(({ about }) => isGone(about.tiedTo as number)));
      if (left.length > 0) setTimeout(check, CHECK_MS);
    };
    check();
  }

  onDisconnect({ owner, pid, tied }: Caller): void {
    if (tied) void this.end(this.registry.all().filter(({ about }) => about.owner === owner && about.tiedTo === pid));
  }

  private end(terminals: Terminal[]): Promise<unknown> {
    return Promise.allSettled(terminals.map((terminal) => this.registry.kill(terminal)));
  }
}
