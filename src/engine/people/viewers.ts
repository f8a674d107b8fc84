import type { Size } from "../../protocol/keeper.js";
import type { Access } from "../access.js";
import type { Caller } from "../call.js";
import type { KeeperLink } from "../keeper-link.js";
import type { Saver } from "../saver.js";
import type { Terminal } from "../terminal/terminal.js";

/** One terminal, the list of all, or the workspace with its approval requests. */
type Subject = Terminal | "all" | "workspace";

/** The people who are connected: what each is looking at, and which terminals each has fitted to a window. */
export class Viewers {
  private readonly looking = new Map<Caller, Subject>();
  /** Oldest first. */
  private fits: { caller: Caller; terminal: Terminal; size: Size }[] = [];

  constructor(
    private readonly access: Access,
    private readonly keeper: KeeperLink,
    private readonly saver: Saver,
  ) {}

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
    for (const { terminal } of own) if (!terminal.about.personal) this.unfit(caller, terminal).catch(() => {});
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
    terminal.sizeBeforeFit ??= terminal.display.screen.size;
    await this.resize(terminal, size);
  }

  /** Gives it the size of the last other viewer, or else its own. A size that an agent has set meanwhile stands. */
  async unfit(caller: Caller, terminal: Terminal): Promise<void> {
    this.forget(caller, terminal);
    const own = terminal.sizeBeforeFit;
    if (!own || terminal.ended) return;
    const other = this.fits.findLast((fit) => fit.terminal === terminal);
    if (!other) terminal.sizeBeforeFit = undefined;
    await this.resize(terminal, other?.size ?? own);
  }

  private forget(caller: Caller, terminal: Terminal): void {
    this.fits = this.fits.filter((fit) => !fit.terminal.ended && (fit.caller !== caller || fit.terminal !== terminal));
  }

  private async resize(terminal: Terminal, size: Size): Promise<void> {
    this.saver.noteChanged(terminal);
    terminal.sent++;
    await this.keeper.ask("resize", { id: terminal.id, size });
  }
}
