// The rows of the list.
import { basename } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import type { Summary } from "../protocol/viewing.js";
import type { PaneInfo } from "../viewer/panes.js";
import type { HubContext } from "./context.js";
import { ageOf, nameOf, portsOf, stateLabel, tabOf, taskOf } from "./format.js";
import { ownerOf } from "./ownership.js";
import { cut, pad, safe } from "./text.js";

interface Column {
  head: string;
  width: number;
  text(terminal: Summary): string;
  style(text: string, terminal: Summary): string;
}

const [MARGIN, GAP] = [2, 2];
/** That of the longest state, so that the columns stand still when one changes. */
const STATE_WIDTH = 13;
/** Columns give way, in this order, to leave the command this much. */
const GIVE_WAY = ["SPACE", "TASK", "WORKSPACE", "TAB", "OWNER", "AGE", "PORTS"];
const MIN_COMMAND = 14;
/** On a wide screen the command gets no more than this, or what it needs, so that the eye can follow a row. */
const ROOMY_COMMAND = 60;

export class Table {
  private readonly columns: Column[];
  /** The blanks that end a row. */
  private readonly rest: string;

  constructor(
    private readonly context: HubContext,
    terminals: Summary[],
    width: number,
  ) {
    const { theme } = context.host;
    const plain = (text: string): string => text;
    const muted = (text: string): string => theme.fg("muted", text);
    const column = (head: string, most: number, text: Column["text"], style: Column["style"]): Column => {
      const widest = terminals.reduce((max, each) => Math.max(max, visibleWidth(text(each))), 0);
      return { head, text, style, width: widest && Math.max(head.length, Math.min(widest, most)) };
    };
    const share = Math.max(8, Math.floor(width / 8));
    const ofPane =
      (text: (pane: PaneInfo) => string) =>
      (terminal: Summary): string => {
        const pane = context.paneIndex.ofTerminal(terminal);
        return pane ? text(pane) : "";
      };
    const workspaceOf = ofPane(({ workspace }) => safe(workspace.name));
    // A host without workspaces names the spaces, once there are two.
    const spaced = !context.snapshot && new Set(terminals.map(({ space }) => space)).size > 1;
    const spaceOf = ({ space }: Summary): string => (spaced ? safe(basename(space) || "/") : "");
    const commandOf = (each: Summary): string => safe(each.command);
    const command = column("COMMAND", width, commandOf, plain);
    const wanted = Math.max(command.width, ROOMY_COMMAND);
    command.width = 0;
    let columns: Column[] = [
      {
        head: "STATE",
        width: STATE_WIDTH,
        text: (each) => stateLabel(each).text,
        style: (text, each) => theme.fg(stateLabel(each).colour, text),
      },
      column("NAME", share + 4, nameOf, (text) => theme.bold(text)),
      column("MACHINE", 2 * share, ({ machine = "" }) => cutStart(safe(machine), 2 * share), plain),
      command,
      column("PORTS", share + 2, portsOf, (text) => theme.fg("accent", text)),
      column("OWNER", share + 4, (each) => ownerOf(each, context), muted),
      column("TASK", 2 * share, ofPane(taskOf), plain),
      column("WORKSPACE", share, workspaceOf, muted),
      column("TAB", share, ofPane(tabOf), muted),
      column("SPACE", share, spaceOf, muted),
      { head: "AGE", width: 3, text: (each: Summary) => ageOf(each).padStart(3), style: muted },
    ];
    columns = columns.filter((each) => each === command || each.width > 0);
    const room = (): number => columns.reduce((left, each) => left - each.width - GAP, width - MARGIN + GAP - 1);
    for (const head of GIVE_WAY) if (room() < MIN_COMMAND) columns = columns.filter((each) => each.head !== head);
    command.width = Math.max(0, Math.min(room(), wanted));
    this.rest = " ".repeat(Math.max(0, room()) + 1);
    this.columns = columns;
  }

  head(): string {
    const heads = this.columns.map(({ head, width }) => padded(head, width));
    return this.context.host.theme.fg("muted", " ".repeat(MARGIN) + heads.join(" ".repeat(GAP)));
  }

  row(terminal: Summary, selected: boolean): string {
    const { theme } = this.context.host;
    const cells = this.columns.map(({ text, width, style }) => style(padded(text(terminal), width), terminal));
    const row = ` ${cells.join(" ".repeat(GAP))}${this.rest}`;
    return selected ? theme.bg("selectedBg", theme.fg("accent", "▌") + row) : ` ${row}`;
  }
}

/** Commands that reach machines differ at their ends. */
function cutStart(text: string, width: number): string {
  const chars = [...text.replace(/ --$/, "")];
  return chars.length > width ? `…${chars.slice(1 - width).join("")}` : chars.join("");
}

const padded = (text: string, width: number): string => pad(cut(text, width), width);
