import { quote } from "../protocol/errors.js";
import type { TerminalRef } from "../protocol/requests.js";
import type { Summary } from "../protocol/viewing.js";
import { keepFollowing } from "./feed.js";
import type { HubOptions } from "./host.js";
import { ListView } from "./list-view.js";
import { fromPi, type PiMouseEvent, parseMouse } from "./mouse.js";
import { PipeView } from "./pipe-view.js";
import { PtyView } from "./pty-view.js";
import { clip, pad, withCursor } from "./text.js";
import { type Picture, Stage, type View } from "./view.js";

export type { HubOptions, HubTheme } from "./host.js";

/** Ages are shown in minutes. */
const TICK_MS = 20_000;

/** The Process Hub, as a pi-tui component. It starts to follow the terminals at once; `dispose` ends that. */
export class Hub {
  /** Tells pi-tui 1.x that the page keys are for the hub, and not for Pi's transcript. */
  readonly capturesViewportInput = true;
  private readonly stage: Stage;
  private readonly list: ListView;
  private view: View;
  private wanted: TerminalRef | undefined;
  private readonly stop = new AbortController();
  private readonly ticker: NodeJS.Timeout;

  constructor(private readonly options: HubOptions) {
    this.stage = new Stage(options, (terminal, typed) => this.show(terminal, typed));
    this.list = new ListView(this.stage);
    this.view = this.list;
    this.wanted = options.open;
    this.ticker = setInterval(() => options.requestRender(), TICK_MS).unref();
    const { signal } = this.stop;
    void keepFollowing(this.stage, signal, async () => {
      for await (const { terminals } of options.viewer.overviews(signal)) this.update(terminals);
    });
  }

  /** Exactly `height()` rows of exactly this width, with the program's cursor drawn in. */
  render(width: number): string[] {
    const { rows, cursor } = this.draw(width);
    return rows.map((row, index) => pad(index === cursor?.row ? withCursor(row, cursor.col) : row, width));
  }

  /** For a host that has a real cursor, and can set its terminal's modes. */
  draw(width: number): Picture {
    const height = Math.max(1, this.options.height());
    if (this.stop.signal.aborted) return { rows: [] };
    const picture = this.view.draw({ cols: width, rows: height });
    // However little room there is, the last row stays: it says how to leave.
    return { ...picture, rows: picture.rows.slice(-height).map((row) => clip(row, width)) };
  }

  /** One key, paste or mouse report, in any encoding that pi-tui passes on. */
  handleInput(data: string): void {
    const mouse = parseMouse(data);
    if (mouse) this.view.mouse(mouse);
    else this.view.input(data);
    this.options.requestRender();
  }

  handleMouse(event: PiMouseEvent): { handled: true } {
    const mouse = fromPi(event);
    if (mouse) this.view.mouse(mouse);
    return { handled: true };
  }

  /** Nothing drawn is kept, but the host's filter may now answer differently. */
  invalidate(): void {
    const { filter, personalShells } = this.options;
    // Nobody waits to learn how a person's own shell ended.
    const offered = ({ personal, status }: Summary): boolean =>
      !personal || (personalShells === true && status === "running");
    this.list.roster.update(this.stage.terminals.filter((each) => offered(each) && (filter?.(each) ?? true)));
  }

  /** Shows this terminal, in a hub that is already open. Like closing the hub, it hands nothing back. */
  open(terminal: TerminalRef): void {
    this.wanted = terminal;
    if (this.list.loaded) this.update(this.stage.terminals);
  }

  /** Await the result before closing the viewer, so that a last hand-back or `x` is not lost. */
  async dispose(): Promise<void> {
    this.stop.abort();
    clearInterval(this.ticker);
    this.view.hide();
    await this.stage.finished;
    this.stage.dispose();
  }

  private update(terminals: Summary[]): void {
    const { wanted, list } = this;
    this.stage.terminals = terminals;
    this.wanted = undefined;
    list.loaded = true;
    this.invalidate();
    if (wanted) {
      const found = wanted.id
        ? terminals.find(({ paneId }) => paneId === wanted.id)
        : list.roster.terminals.find(({ name }) => name === wanted.name);
      if (found) this.show(found);
      else this.stage.tell(`${quote(wanted.name)} is no longer there.`, true);
    }
    this.options.requestRender();
  }

  private show(terminal?: Summary, typed: string[] = []): void {
    if (this.stop.signal.aborted) return;
    this.view.hide();
    if (terminal) {
      this.list.roster.select(terminal);
      this.stage.notice = undefined;
    }
    this.view = terminal ? new (terminal.pipe ? PipeView : PtyView)(this.stage, terminal) : this.list;
    for (const data of typed) this.handleInput(data);
    this.options.requestRender();
  }
}
