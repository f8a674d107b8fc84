import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { type Layout, panesOf } from "../protocol/workspace.js";
import { coloured, muted, type Piece, rule } from "./bars.js";
import type { HubContext } from "./context.js";
import { nameOf, stateLabel } from "./format.js";
import { LivePane } from "./live-pane.js";
import type { Mouse } from "./mouse.js";
import { ownerOf } from "./ownership.js";
import { paragraph, safe } from "./text.js";
import { type Area, tiled, tilesOf } from "./tiles.js";
import type { Picture } from "./view.js";

/** If any pane would get less, the active one is shown alone. */
const LEAST: Size = { cols: 6, rows: 2 };

/** The panes of a tab, side by side. Each follows its terminal for as long as it is drawn. */
export class PaneGrid {
  private readonly live = new Map<string, LivePane>();
  /** Where the active pane's terminal was last drawn. */
  private activeArea: Area | undefined;

  constructor(private readonly context: HubContext) {}

  /** Nothing, for a pane with no terminal to show. `terminal` is for a terminal that is in no pane. */
  get(paneId: string, terminal?: Summary): LivePane | undefined {
    const { paneIndex, host } = this.context;
    const inPane = paneIndex.get(paneId)?.terminal;
    const shown = terminal ?? (inPane && (host.filter?.(inPane) ?? true) ? inPane : undefined);
    if (shown && !this.live.has(paneId)) this.live.set(paneId, new LivePane(this.context, shown));
    return this.live.get(paneId);
  }

  /** The cursor and the modes are the active pane's. */
  draw(layout: Layout, active: string, area: Area, zoomed: boolean): Picture {
    const cramped = tilesOf(layout, area).some(([, { cols, rows }]) => cols < LEAST.cols || rows < LEAST.rows);
    const shown = zoomed || cramped ? active : layout;
    this.stop(panesOf(shown));
    const picture: Picture = { rows: [] };
    const divider = this.context.host.theme.fg("borderMuted", "│");
    picture.rows = tiled(shown, area, divider, (paneId, tile) => {
      const live = this.get(paneId);
      const heading = typeof layout === "string" && live ? [] : [this.heading(paneId, paneId === active, tile.cols)];
      const inner = { ...tile, row: tile.row + heading.length, rows: tile.rows - heading.length };
      const { rows, cursor, modes }: Picture = live?.draw(inner, paneId === active) ?? this.placeholder(paneId, inner);
      if (paneId === active) {
        this.activeArea = inner;
        picture.modes = modes;
        picture.cursor = cursor && { ...cursor, row: cursor.row + inner.row, col: cursor.col + inner.col };
      }
      return [...heading, ...rows];
    });
    return picture;
  }

  mouse(active: string, mouse: Mouse): void {
    const area = this.activeArea;
    if (area) this.get(active)?.mouse({ ...mouse, col: mouse.col - area.col, row: mouse.row - area.row });
  }

  stop(except: string[] = []): void {
    for (const [paneId, live] of this.live) if (!except.includes(paneId)) live.stop();
  }

  private heading(paneId: string, active: boolean, width: number): string {
    const { context } = this;
    const { theme } = context.host;
    const terminal = this.get(paneId)?.terminal;
    const name = terminal ? nameOf(terminal) : safe(context.paneIndex.get(paneId)?.origin?.name ?? "No terminal");
    const named: Piece = active ? [`▶ ${name}`, (text) => theme.bold(theme.fg("accent", text))] : [name, String];
    const left = terminal ? [named, muted(theme, `  ${ownerOf(terminal, context)}`)] : [named];
    return rule(theme, left, terminal ? [coloured(theme, stateLabel(terminal))] : [], width, active);
  }

  private placeholder(id: string, { cols, rows }: Size): Picture {
    const { terminal, origin } = this.context.paneIndex.get(id) ?? {};
    const outside = origin ? `This agent runs outside termcue, as process ${origin.pid}.` : "Nothing runs here.";
    const text = terminal ? "This hub runs here." : outside;
    return { rows: paragraph(text, cols - 2, rows).map((row) => ` ${this.context.host.theme.fg("muted", row)}`) };
  }
}
