import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { bar, coloured, footer, type Hint, messageRows, muted, type Piece, strong } from "./bars.js";
import type { Colour } from "./host.js";
import { keyName } from "./keys.js";
import { Motions } from "./motions.js";
import { type Mouse, wheelOf } from "./mouse.js";
import { Preview } from "./preview.js";
import { Roster } from "./roster.js";
import type { Stage } from "./stage.js";
import { Table } from "./table.js";
import { centred, cut, safe, toHeight } from "./text.js";
import { CLOSE_KEYS, type Picture, type View } from "./view.js";

/** With fewer rows than this for both, the list gets them all. */
const PREVIEW_NEEDS = 9;
/** The title, the heads of the columns and the keys. */
const CHROME = 3;

/** Every terminal, with a live preview of the selected one. */
export class ListView implements View {
  readonly roster = new Roster(() => this.stage.host.requestRender());
  loaded = false;
  private readonly preview: Preview;
  private top = 0;
  private page = 1;
  private readonly motions = new Motions();
  /** The terminal that each row of the last picture belongs to. */
  private drawn: (Summary | undefined)[] = [];

  constructor(private readonly stage: Stage) {
    this.preview = new Preview(stage);
  }

  draw({ cols, rows }: Size): Picture {
    const { selected } = this.roster;
    const troubles = this.troubles(cols, Math.max(1, rows >> 2));
    const height = rows - troubles.length;
    const body = selected ? this.body(selected, cols, Math.max(1, height - CHROME)) : this.empty(cols, height - 2);
    const hints: Hint[] = [];
    if (selected) hints.push(["enter", "open"], ["i", "interrupt"], ["x", "terminate"]);
    if (this.stage.desk && selected) hints.push(["t", "tab"]);
    if (this.stage.desk) hints.push(["n", "shell"], ["o", "origins"]);
    if (selected) hints.push(["j/k", "move"], ["gg/G", "first/last"], ["ctrl+u/d", "page"]);
    const keys = footer(this.stage, undefined, [...hints, ["q", "close"]], cols);
    return { rows: [this.title(cols), ...toHeight(body, height - 2), ...troubles, keys] };
  }

  input(data: string): void {
    const { roster, stage, page } = this;
    const key = keyName(data);
    if (!key) return;
    const rows = this.motions.rowsFor(key, page, Math.ceil(page / 2));
    if (rows) roster.move(rows);
    else if (CLOSE_KEYS.includes(key)) stage.host.onClose();
    else if (key === "n" && stage.desk) stage.go.shell({ near: roster.selected?.terminalId });
    else if (key === "o" && stage.desk) stage.go.origins();
    else if (roster.selected) this.command(key, roster.selected);
  }

  /** Does nothing if it is not listed. */
  select({ terminalId }: Summary): void {
    const listed = this.roster.terminals.find((each) => each.terminalId === terminalId);
    if (listed) this.roster.select(listed);
  }

  mouse(mouse: Mouse): void {
    const clicked = mouse.code === 0 && !mouse.released ? this.drawn[mouse.row - 2] : undefined;
    if (clicked) this.roster.select(clicked);
    else this.roster.move(wheelOf(mouse));
  }

  hide(): void {
    this.preview.stop();
  }

  private command(key: string, terminal: Summary): void {
    const { stage } = this;
    const place = stage.places.of(terminal);
    if (key === "enter") stage.go.open(terminal);
    else if (key === "t" && place) stage.go.tab(place.id);
    else if (key === "i") stage.signal(terminal, "interrupt");
    else if (key === "x") stage.signal(terminal, "terminate");
  }

  private title(width: number): string {
    const { theme } = this.stage.host;
    const { terminals } = this.roster;
    const count = (...states: string[]): number => terminals.filter(({ state }) => states.includes(state)).length;
    const [needing, ended] = [count("asked", "secret", "person"), count("exited")];
    const left: Piece[] = [strong(theme, "Processes")];
    const need = `  ${needing} ${needing === 1 ? "needs" : "need"} you`;
    if (needing > 0) left.push(coloured(theme, { text: need, colour: "warning" }));
    if (terminals.length > ended) left.push(muted(theme, `  ${terminals.length - ended} live`));
    if (ended > 0) left.push(muted(theme, `  ${ended} ended`));
    const place = terminals.length > 0 ? `${this.roster.index + 1}/${terminals.length}` : "";
    return bar(theme, left, [muted(theme, place)], width);
  }

  /** A row for each machine that cannot be seen, as far as there is room. */
  private troubles(width: number, most: number): string[] {
    const { theme } = this.stage.host;
    const { troubles = [] } = this.stage.desk ?? {};
    const row = (colour: Colour, text: string): string => ` ${theme.fg(colour, cut(safe(text), width - 2))}`;
    const rows = troubles.map(({ machine, message }) =>
      message ? row("error", `✗ ${machine}: ${message}`) : row("muted", `… ${machine}: connecting`),
    );
    if (rows.length <= most) return rows;
    return [...rows.slice(0, most - 1), row("error", `✗ ${rows.length - most + 1} more cannot be seen`)];
  }

  private empty(width: number, height: number): string[] {
    const { theme } = this.stage.host;
    return this.loaded ? centred(theme, "No terminals yet", "What agents run shows up here.", width, height) : [];
  }

  private body(selected: Summary, width: number, height: number): string[] {
    const { host } = this.stage;
    const { terminals, index } = this.roster;
    const table = new Table(this.stage, terminals, width);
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
