import type { Caller } from "../call.js";
import type { Terminal } from "../terminal/terminal.js";

/** Which people are looking, and at what: one terminal, or the list of all. */
export class Audience {
  private readonly looking = new Map<Caller, Terminal | "all">();

  join(caller: Caller, at: Terminal | "all"): void {
    if (this.looking.get(caller) !== "all") this.looking.set(caller, at);
  }

  leave(caller: Caller): void {
    this.looking.delete(caller);
  }

  sees(terminal: Terminal): boolean {
    return [...this.looking.values()].some((at) => at === "all" || at === terminal);
  }
}
