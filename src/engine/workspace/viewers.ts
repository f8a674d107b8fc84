import type { Size } from "../../protocol/keeper.js";
import type { Caller } from "../core/call.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { AccessControl } from "../supervision/access.js";

/** How long a new engine waits for the viewers of the last. */
const RETURN_MS = 3000;

/** One terminal, the list of all, or the workspace with its approval requests. */
type Subject = Terminal | "all" | "workspace";

/** The people who are connected: what each is looking at, and which terminals each has fitted to a window. */
export class Viewers {
  private readonly looking = new Map<Caller, Subject>();
  /** Oldest first. */
  private fits: { caller: Caller; terminal: Terminal; size: Size }[] = [];

  constructor(
    private readonly access: AccessControl,
    registry: Registry,
  ) {
    // A viewer may have gone while no engine ran. One that is still there fits again as soon as it has reconnected.
    const fitted = registry.all().filter(({ sizeBeforeFit, isPersonal }) => sizeBeforeFit && !isPersonal);
    for (const terminal of fitted) setTimeout(() => this.restoreSize(terminal).catch(() => {}), RETURN_MS);
  }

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
    await this.restoreSize(terminal);
  }

  private async restoreSize(terminal: Terminal): Promise<void> {
    const own = terminal.sizeBeforeFit;
    if (!own || terminal.ended) return;
    const other = this.fits.findLast((fit) => fit.terminal === terminal);
    await terminal.resize(other?.size ?? own, other !== undefined);
  }

  private forget(caller: Caller, terminal: Terminal): void {
    this.fits = this.fits.filter((fit) => !fit.terminal.ended && (fit.caller !== caller || fit.terminal !== terminal));
  }
}
