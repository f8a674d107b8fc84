import type { Theme } from "@earendil-works/pi-coding-agent";
import { ageOf, nameOf, portsOf, stateLabel } from "../hub/format.js";
import type { PiMouseEvent } from "../hub/mouse.js";
import { safe } from "../hub/text.js";
import type { Summary } from "../protocol/viewing.js";
import { splitMark } from "../viewer/labels.js";
import { needsPerson } from "../viewer/panes.js";
import { type Indicator, indicator } from "./indicator.js";
import { spread } from "./rows/layout.js";

/** More than this would push the transcript off a small screen. */
const MAX_ROWS = 4;

export function statusText(terminals: Summary[], theme: Theme): string | undefined {
  if (terminals.length === 0) return undefined;
  const waiting = terminals.filter((terminal) => needsPerson({ terminal })).length;
  const count = theme.fg("dim", `${terminals.length} ${terminals.length === 1 ? "process" : "processes"} · `);
  return count + (waiting > 0 ? theme.fg("warning", `${waiting} waiting for you · /ps`) : theme.fg("dim", "/ps"));
}

interface Source {
  terminals(): Summary[];
  style(): Indicator;
  /** The hub's list, without a terminal. */
  open(terminal?: Summary): void;
}

/** The running commands whose rows are out of sight, above Pi's editor. */
export class Widget {
  private shown: Summary[] = [];

  constructor(
    private readonly theme: Theme,
    private readonly source: Source,
  ) {}

  render(width: number): string[] {
    const terminals = this.source.terminals();
    this.shown = terminals.length > MAX_ROWS ? terminals.slice(0, MAX_ROWS - 1) : terminals;
    const more = terminals.length - this.shown.length;
    const rows = this.shown.map((terminal) => this.row(terminal, width));
    return more > 0 ? [...rows, spread(this.theme.fg("muted", `   and ${more} more in /ps`), "", width)] : rows;
  }

  handleMouse({ type, button, y }: PiMouseEvent): { handled: true } | undefined {
    if (type !== "click" || button !== "left") return undefined;
    this.source.open(this.shown[y]);
    return { handled: true };
  }

  invalidate(): void {}

  private row(terminal: Summary, width: number): string {
    const { theme } = this;
    const { state, command, message } = terminal;
    const label = stateLabel(terminal);
    const [sign, words] = splitMark(label);
    const working = state === "running";
    const mark = working ? theme.fg("accent", indicator(this.source.style())) : theme.fg(label.colour, sign);
    const asks = message ? theme.fg("warning", `${safe(message)}  `) : "";
    const details = [portsOf(terminal), nameOf(terminal), ageOf(terminal)];
    const right =
      (working ? "" : theme.fg(label.colour, `${words}  `)) + theme.fg("dim", details.filter(Boolean).join(" · "));
    return spread(` ${mark} ${asks}${theme.fg("muted", safe(command))}`, `${right} `, width);
  }
}
