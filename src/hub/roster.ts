import { STATES, type Summary } from "../protocol/viewing.js";
import { asEnded } from "./feed.js";

const byNeed = (a: Summary, b: Summary): number =>
  STATES.indexOf(a.state) - STATES.indexOf(b.state) || b.createdAt - a.createdAt;

/** The listed terminals in order, and the selected one. Only the person moves the selection to another terminal. */
export class Roster {
  terminals: Summary[] = [];
  selected: Summary | undefined;
  private listed: Summary[] = [];

  get index(): number {
    return this.selected ? this.terminals.indexOf(this.selected) : 0;
  }

  update(listed: Summary[]): void {
    this.listed = listed;
    const { selected } = this;
    // A removed terminal keeps its row while it is selected, so that a key meant for it cannot hit its neighbour.
    this.arrange(selected && (this.current(selected) ?? asEnded(selected)));
  }

  select(terminal: Summary): void {
    this.arrange(this.current(terminal) ?? terminal);
  }

  move(by: number): void {
    const next = this.terminals[Math.max(0, Math.min(this.terminals.length - 1, this.index + by))];
    if (next) this.select(next);
  }

  private current({ paneId }: Summary): Summary | undefined {
    return this.listed.find((each) => each.paneId === paneId);
  }

  private arrange(selected: Summary | undefined): void {
    this.terminals = [...new Set(selected ? [...this.listed, selected] : this.listed)].sort(byNeed);
    this.selected = selected ?? this.terminals[0];
  }
}
