import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import type { Colour } from "../viewer/labels.js";
import { bar, coloured, footer, type Hint, messageRows, muted, type Piece, strong } from "./bars.js";
import type { HubContext } from "./context.js";
import { keyName } from "./keys.js";
import { type Mouse, wheelOf } from "./mouse.js";
import { Preview } from "./preview.js";
import { ScrollKeys } from "./scroll-keys.js";
import { Table } from "./table.js";
import { TerminalList } from "./terminal-list.js";
import { centred, cut, safe, toHeight } from "./text.js";
import { CLOSE_KEYS, type Picture, type View } from "./view.js";

/** With fewer rows than this for both, the list gets them all. */
const PREVIEW_NEEDS = 9;
/** The title, the heads of the columns and the keys. */
const CHROME = 3;

/** Every terminal, with a live preview of the selected one. */
export class ListView implements View {
  readonly list = new TerminalList(() => this.context.host.requestRender());
  loaded = false;
  private readonly preview: Preview;
  private top = 0;
  private page = 1;
  private readonly scrollKeys = new ScrollKeys();
  /** The terminal that each row of the last picture belongs to. */
  private drawn: (Summary | undefined)[] = [];

  constructor(private readonly context: HubContext) {
    this.preview = new Preview(context);
  }

  draw({ cols, rows }: Size): Picture {
    const { selected } = this.list;
    const hostErrors = this.hostErrors(cols, Math.max(1, rows >> 2));
    const height = rows - hostErrors.length;
    const body = selected ? this.body(selected, cols, Math.max(1, height - CHROME)) : this.empty(cols, height - 2);
    const hints: Hint[] = [];
    if (selected) hints.push(["enter", "open"], ["i", "interrupt"], ["x", "terminate"]);
    if (this.context.snapshot && selected) hints.push(["t", "tab"]);
    if (this.context.snapshot) hints.push(["n", "shell"], ["o", "origins"]);
    if (selected) hints.push(["j/k", "move"], ["gg/G", "first/last"], ["ctrl+u/d", "page"]);
    const keys = footer(this.context, undefined, [...hints, ["q", "close"]], cols);
    return { rows: [this.title(cols), ...toHeight(body, height - 2), ...hostErrors, keys] };
  }

  input(data: string): void {
    const { list, context, page } = this;
    const key = keyName(data);
    if (!key) return;
    const rows = this.scrollKeys.rowsFor(key, page, Math.ceil(page / 2));
    if (rows) list.move(rows);
    else if (CLOSE_KEYS.includes(key)) context.host.onClose();
    else if (key === "n" && context.snapshot) context.navigate.shell({ near: list.selected?.terminalId });
    else if (key === "o" && context.snapshot) context.navigate.origins();
    else if (list.selected) this.command(key, list.selected);
  }

  /** Does nothing if it is not listed. */
  select({ terminalId }: Summary): void {
    const listed = this.list.terminals.find((each) => each.terminalId === terminalId);
    if (listed) this.list.select(listed);
  }

  mouse(mouse: Mouse): void {
    const clicked = mouse.code === 0 && !mouse.released ? this.drawn[mouse.row - 2] : undefined;
    if (clicked) this.list.select(clicked);
    else this.list.move(wheelOf(mouse));
  }

  hide(): void {
    this.preview.stop();
  }

  private command(key: string, terminal: Summary): void {
    const { context } = this;
    const pane = context.paneIndex.ofTerminal(terminal);
    if (key === "enter") context.navigate.open(terminal);
    else if (key === "t" && pane) context.navigate.tab(pane.id);
    else if (key === "i") context.signal(terminal, "interrupt");
    else if (key === "x") context.signal(terminal, "terminate");
  }

  private title(width: number): string {
    const { theme } = this.context.host;
    const { terminals } = this.list;
    const count = (...states: string[]): number => terminals.filter(({ state }) => states.includes(state)).length;
    const [needing, ended] = [count("asked", "secret", "person"), count("exited")];
    const left: Piece[] = [strong(theme, "Processes")];
    const need = `  ${needing} ${needing === 1 ? "needs" : "need"} you`;
    if (needing > 0) left.push(coloured(theme, { text: need, colour: "warning" }));
    if (terminals.length > ended) left.push(muted(theme, `  ${terminals.length - ended} live`));
    if (ended > 0) left.push(muted(theme, `  ${ended} ended`));
    const position = terminals.length > 0 ? `${this.list.index + 1}/${terminals.length}` : "";
    return bar(theme, left, [muted(theme, position)], width);
  }

  /** A row for each machine that cannot be seen, as far as there is room. */
  private hostErrors(width: number, most: number): string[] {
    const { theme } = this.context.host;
    const { unavailableHosts: hosts = [] } = this.context.snapshot ?? {};
    const row = (colour: Colour, text: string): string => ` ${theme.fg(colour, cut(safe(text), width - 2))}`;
    const rows = hosts.map(({ machine, message }) =>
      message ? row("error", `✗ ${machine}: ${message}`) : row("muted", `… ${machine}: connecting`),
    );
    if (rows.length <= most) return rows;
    return [...rows.slice(0, most - 1), row("error", `✗ ${rows.length - most + 1} more cannot be seen`)];
  }

  private empty(width: number, height: number): string[] {
    const { theme } = this.context.host;
    return this.loaded ? centred(theme, "No terminals yet", "What agents run shows up here.", width, height) : [];
  }

  private body(selected: Summary, width: number, height: number): string[] {
    const { host } = this.context;
    const { terminals, index } = this.list;
    const table = new Table(this.context, terminals, width);
    const messages = terminals.map((each) => messageRows(host.theme, each, 4, width, 2));
    const rowsOf = (from: number, to: number): number => to - from + messages.slice(from, to).flat().length;
    const room = height < PREVIEW_NEEDS ? height : Math.min(rowsOf(0, terminals.length), Math.floor(height / 2));
    this.page = room;
    this.top = Math.min(this.top, index);
    while (this.top < index && rowsOf(this.top, index + 1) > room) this.top++;
    while (this.top > 0 && rowsOf(this.top - 1, terminals.length) <= room) this.top--;

    const shown = terminals.slice(this.top, this.top + room).flatMap((terminal, offset) => {
      const rows = [table.row(terminal, terminal === selected), ...(messages[this.top + offset] ?? [])];
      return rows.map((row) => ({ terminal, row }));
    });
    shown.splice(room);
    this.drawn = shown.map(({ terminal }) => terminal);
    const list = [
      table.head(),
      ...toHeight(
        shown.map(({ row }) => row),
        room,
      ),
    ];
    if (room < height) return [...list, "", ...this.preview.draw(selected, width, height - room - 1)];
    this.preview.stop();
    return list;
  }
}
