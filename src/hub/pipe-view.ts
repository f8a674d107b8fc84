import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { footer, type Hint, title } from "./bars.js";
import type { HubContext } from "./context.js";
import { FrameWatcher } from "./frame-watcher.js";
import { keyName } from "./keys.js";
import { type Mouse, wheelOf } from "./mouse.js";
import { controlLabel } from "./ownership.js";
import { ScrollKeys } from "./scroll-keys.js";
import { logRows, paragraph, toHeight } from "./text.js";
import { BACK_KEYS, type Picture, type View } from "./view.js";

/** How far back one can scroll. Twice this is asked for, which tells whether there is more. */
const KEPT_CHARS = 64 * 1024;
/** Nobody reads a log faster. */
const INTERVAL_MS = 100;
const WHEEL_ROWS = 3;

/** The output of a command that has no terminal. */
export class PipeView implements View {
  private readonly watcher: FrameWatcher;
  private size: Size = { cols: 80, rows: 1 };
  /** While scrolled back, the text stands still, however much more arrives. */
  private paused: { text: string; cols: number; rows: string[]; top: number } | undefined;
  private readonly scrollKeys = new ScrollKeys();

  constructor(
    private readonly context: HubContext,
    private readonly opened: Summary,
  ) {
    this.watcher = new FrameWatcher(context);
  }

  private get terminal(): Summary {
    return this.context.refreshed(this.watcher.frame?.terminal ?? this.opened);
  }

  draw({ cols, rows }: Size): Picture {
    const { context, terminal } = this;
    this.watcher.follow(this.opened, { size: { cols: 2, rows: 1 }, logChars: 2 * KEPT_CHARS, intervalMs: INTERVAL_MS });
    this.size = { cols: cols - 2, rows: Math.max(1, rows - 2) };
    if (this.paused) this.scroll(0);
    const { paused, size } = this;
    const text = this.watcher.frame?.text ?? "";
    const shown = paused ? paused.rows.slice(paused.top, paused.top + size.rows) : logRows(text, size.cols, size.rows);
    if (this.watcher.frame && text === "") shown.push(context.host.theme.fg("muted", "No output"));

    const hints: Hint[] = [paused ? ["G", "follow"] : ["j/k", "scroll"]];
    if (terminal.status === "running") hints.push(["i", "interrupt"], ["x", "terminate"]);
    hints.push(["ctrl+u/d", "page"], ["esc", "back"]);
    const below = paused && paused.rows.length - paused.top - size.rows;
    const status = below
      ? ({ text: `Paused, ${below} more below`, colour: "warning" } as const)
      : controlLabel(terminal, context);
    const body = toHeight(
      shown.map((row) => ` ${row}`),
      rows - 2,
    );
    return { rows: [title(context, terminal, cols), ...body, footer(context, status, hints, cols)] };
  }

  input(data: string): void {
    const key = keyName(data);
    if (!key) return;
    const rows = this.scrollKeys.rowsFor(key, this.size.rows, this.size.rows);
    if (rows) this.scroll(rows);
    else if ([...BACK_KEYS, "h", "left"].includes(key)) this.context.navigate.list();
    else if (key === "i") this.context.signal(this.terminal, "interrupt");
    else if (key === "x") this.context.signal(this.terminal, "terminate");
  }

  mouse(mouse: Mouse): void {
    if (wheelOf(mouse)) this.scroll(WHEEL_ROWS * wheelOf(mouse));
  }

  hide(): void {
    this.watcher.stop();
  }

  private scroll(by: number): void {
    const { paused, size } = this;
    if (!paused && by > 0) return;
    const text = paused?.text ?? this.watcher.frame?.text ?? "";
    const rows = paused?.cols === size.cols ? paused.rows : this.allRows(text);
    const last = rows.length - size.rows;
    const from = paused ? Math.round((paused.top * rows.length) / paused.rows.length) : last;
    const top = Math.max(0, from + by);
    this.paused = top < last ? { text, cols: size.cols, rows, top } : undefined;
  }

  private allRows(text: string): string[] {
    const { cols } = this.size;
    if (text.length <= KEPT_CHARS) return logRows(text, cols);
    const note = paragraph(`Earlier output is in ${this.terminal.logs.plain}`, cols, 4);
    const kept = text.slice(-KEPT_CHARS).replace(/^[^\n]{0,1000}\n|^[\udc00-\udfff]/, "");
    return [...note.map((row) => this.context.host.theme.fg("muted", row)), ...logRows(kept, cols)];
  }
}
