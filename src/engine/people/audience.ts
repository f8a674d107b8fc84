import type { Access } from "../access.js";
import type { Caller } from "../call.js";
import type { Terminal } from "../terminal/terminal.js";

/** Which people are looking, and at what: one terminal, the list of all, or the desk with its questions. */
export class Audience {
  private readonly looking = new Map<Caller, Terminal | "all" | "desk">();

  constructor(private readonly access: Access) {}

  get canAnswer(): boolean {
    return [...this.looking.values()].includes("desk");
  }

  join(caller: Caller, at: Terminal | "all" | "desk"): void {
    if (at === "desk" || typeof this.looking.get(caller) !== "string") this.looking.set(caller, at);
  }

  leave(caller: Caller): void {
    this.looking.delete(caller);
  }

  /** By someone who could type into it. */
  sees(terminal: Terminal): boolean {
    return [...this.looking].some(
      ([caller, at]) => (typeof at === "string" || at === terminal) && this.access.isPersonAt(caller, terminal),
    );
  }
}
