import type { Size } from "../../protocol/keeper.js";
import type { Caller } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { AccessControl } from "../supervision/access.js";

/** One terminal, the list of all, or the workspace with its approval requests. */
type Subject = Terminal | "all" | "workspace";

/** The people who are connected: what each is looking at, and which terminals each has fitted to a window. */
export class Viewers {
  private readonly looking = new Map<Caller, Subject>();
  /** Oldest first. */
  private fits: { caller: Caller; terminal: Terminal; size: Size }[] = [];

  constructor(private readonly access: AccessControl) {}

  get canAnswer(): boolean {
    return [...this.looking.values()].includes("workspace");
  }

  join(caller: Caller, at: Subject): void {
    if (at === "workspace" || typeof this.looking.get(caller) !== "string") this.looking.set(caller, at);
  }

  /** An agent's terminal gets its size back, however the viewer went. */
  leave(caller: Caller): void {
    this.looking.delete(caller);
    const own = this.fits.filter((fit) => fit.caller === caller);
    this.fits = this.fits.filter((fit) => fit.caller !== caller);
    for (const { terminal } of own) if (!terminal.isPersonal) this.unfit(caller, terminal).catch(() => {});
  }

  /** By someone who could type into it. */
  sees(terminal: Terminal): boolean {
    return [...this.looking].some(
      ([caller, at]) => (typeof at === "string" || at === terminal) && this.access.isPersonAt(caller, terminal),
    );
  }

  /** Gives the terminal the size of the viewer's window. */
  async fit(caller: Caller, terminal: Terminal, size: Size): Promise<void> {
    this.forget(caller, terminal);
    this.fits.push({ caller, terminal, size });
    await terminal.resize(size, true);
  }

  /** Gives it the size of the last other viewer, or else its own. A size that an agent has set meanwhile stands. */
  async unfit(caller: Caller, terminal: Terminal): Promise<void> {
    this.forget(caller, terminal);
    const own = terminal.sizeBeforeFit;
    if (!own || terminal.ended) return;
    const other = this.fits.findLast((fit) => fit.terminal === terminal);
    await terminal.resize(other?.size ?? own, other !== undefined);
  }

  private forget(caller: Caller, terminal: Terminal): void {
    this.fits = this.fits.filter((fit) => !fit.terminal.ended && (fit.caller !== caller || fit.terminal !== terminal));
  }
}
