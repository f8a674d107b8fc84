import { STATES, type Summary } from "../protocol/viewing.js";
import { asEnded } from "../viewer/panes.js";

/** A program such as top seems busy for a moment at each redraw. Its row must not jump about for that. */
const SETTLE_MS = 2000;

/** The listed terminals in order, and the selected one. Only the person moves the selection to another terminal. */
export class TerminalList {
  terminals: Summary[] = [];
  selected: Summary | undefined;
  private listed = new Map<string, Summary>();
  /** Those that wanted input and run again, and keep their place until the timer fires. */
  private readonly resumed = new Map<string, NodeJS.Timeout>();

  constructor(private readonly onReorder: () => void) {}

  get index(): number {
    return this.selected ? this.terminals.indexOf(this.selected) : 0;
  }

  update(terminals: Summary[]): void {
    for (const { terminalId, state } of terminals) {
      if (state !== "running") this.release(terminalId);
      else if (this.listed.get(terminalId)?.state === "input") this.hold(terminalId);
    }
    this.listed = new Map(terminals.map((each) => [each.terminalId, each]));
    const { selected } = this;
    // A removed terminal keeps its row while it is selected, so that a key meant for it cannot hit its neighbour.
    this.arrange(selected && (this.listed.get(selected.terminalId) ?? asEnded(selected)));
  }

  select(terminal: Summary): void {
    this.arrange(this.listed.get(terminal.terminalId) ?? terminal);
  }

  move(by: number): void {
    const next = this.terminals[Math.max(0, Math.min(this.terminals.length - 1, this.index + by))];
    if (next) this.select(next);
  }

  private hold(id: string): void {
    const settle = (): void => {
      this.release(id);
      this.arrange(this.selected);
      this.onReorder();
    };
    this.resumed.set(id, setTimeout(settle, SETTLE_MS).unref());
  }

  private release(id: string): void {
    clearTimeout(this.resumed.get(id));
    this.resumed.delete(id);
  }

  private arrange(selected: Summary | undefined): void {
    const rank = ({ terminalId, state }: Summary): number =>
      STATES.indexOf(this.resumed.has(terminalId) ? "input" : state);
    const all = new Set([...this.listed.values(), ...(selected ? [selected] : [])]);
    // Reversed, so that the newer comes first also of two from one millisecond.
    this.terminals = [...all].reverse().sort((a, b) => rank(a) - rank(b) || b.createdAt - a.createdAt);
    this.selected = selected ?? this.terminals[0];
  }
}
