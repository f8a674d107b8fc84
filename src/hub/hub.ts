import { quote } from "../protocol/errors.js";
import type { TerminalRef } from "../protocol/requests.js";
import type { Summary } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import type { HubContext } from "./context.js";
import type { HubOptions } from "./host.js";
import { fromPi, type PiMouseEvent, parseMouse } from "./mouse.js";
import { Navigator } from "./navigator.js";
import { PaneIndex } from "./pane-index.js";
import { StoppedView } from "./stopped-view.js";
import { clip, pad, withCursor } from "./text.js";
import type { Picture } from "./view.js";

export type { HubOptions, HubTheme } from "./host.js";

/** Ages are shown in minutes. */
const TICK_MS = 20_000;

/** The Process Hub, as a pi-tui component. It starts termcue if need be, and follows it until `dispose`. */
export class Hub {
  /** Tells pi-tui 1.x that the page keys are for the hub, and not for Pi's transcript. */
  readonly capturesViewportInput = true;
  private readonly context: HubContext;
  private readonly navigator: Navigator;
  private stopped = false;
  private wanted: TerminalRef | undefined;
  private subscription: { close(): void } | undefined;
  private disposed = false;
  private readonly ticker: NodeJS.Timeout;

  constructor(private readonly options: HubOptions) {
    this.navigator = new Navigator(options, async () => this.update(await options.viewer.snapshot()));
    this.context = this.navigator.context;
    this.wanted = options.open;
    this.ticker = setInterval(() => options.requestRender(), TICK_MS).unref();
    void this.start().then(() => this.subscribe());
  }

  /** Exactly `height()` rows of exactly this width, with the program's cursor drawn in. */
  render(width: number): string[] {
    const { rows, cursor } = this.draw(width);
    return rows.map((row, index) => pad(index === cursor?.row ? withCursor(row, cursor.col) : row, width));
  }

  /** For a host that has a real cursor, and can set its terminal's modes. */
  draw(width: number): Picture {
    const height = Math.max(1, this.options.height());
    if (this.disposed) return { rows: [] };
    const picture = this.navigator.draw({ cols: width, rows: height });
    // However little room there is, the last row stays: it says how to leave.
    return { ...picture, rows: picture.rows.slice(-height).map((row) => clip(row, width)) };
  }

  /** One key, paste or mouse report, in any encoding that pi-tui passes on. */
  handleInput(data: string): void {
    const mouse = parseMouse(data);
    if (mouse) this.navigator.mouse(mouse);
    else this.navigator.input(data);
    this.options.requestRender();
  }

  handleMouse(event: PiMouseEvent): { handled: true } {
    const mouse = fromPi(event);
    if (mouse) this.navigator.mouse(mouse);
    return { handled: true };
  }

  /** Nothing drawn is kept, but the host's filter may now answer differently. */
  invalidate(): void {
    const { filter, workspaces } = this.options;
    // Nobody waits to learn how a person's own shell ended.
    const offered = ({ personal, status }: Summary): boolean =>
      !personal || (workspaces === true && status === "running");
    const listed = this.context.terminals.filter((each) => offered(each) && (filter?.(each) ?? true));
    this.navigator.listView.list.update(listed);
  }

  /** Shows this terminal, in a hub that is already open. Like closing the hub, it hands nothing back. */
  open(terminal: TerminalRef): void {
    this.wanted = terminal;
    if (this.navigator.listView.loaded) this.openWanted();
  }

  /** Await the result before closing the viewer, so that a last hand-back or `x` is not lost. */
  async dispose(): Promise<void> {
    this.disposed = true;
    this.subscription?.close();
    clearInterval(this.ticker);
    this.navigator.close();
    await this.context.finished;
    this.context.dispose();
  }

  private start(): Promise<void> {
    return this.options.viewer.start().catch(this.context.fail);
  }

  private subscribe(): void {
    const { viewer, workspaces } = this.options;
    if (this.disposed) return;
    this.subscription = viewer.subscribe({ layout: workspaces }, (update) => {
      if (update.state === "connected") this.update(update.snapshot);
      else if (update.state === "stopped") this.setStopped(true);
      else this.context.fail(update.error);
    });
  }

  private setStopped(stopped: boolean): void {
    const { context, navigator } = this;
    if (stopped === this.stopped) return;
    this.stopped = stopped;
    context.notice = context.snapshot = undefined;
    if (stopped) navigator.settle();
    navigator.listView.list.selected = undefined;
    navigator.show(stopped ? new StoppedView(context, () => void this.start()) : navigator.listView);
  }

  private update(snapshot: WorkspaceSnapshot): void {
    const { context, navigator } = this;
    this.setStopped(false);
    const before = context.snapshot;
    context.snapshotCount++;
    context.terminals = snapshot.terminals;
    context.snapshot = this.options.workspaces ? snapshot : undefined;
    context.paneIndex = new PaneIndex(context.snapshot);
    navigator.listView.loaded = true;
    this.invalidate();
    navigator.update(before);
    this.openWanted();
    this.options.requestRender();
  }

  private openWanted(): void {
    const { wanted, context, navigator } = this;
    this.wanted = undefined;
    if (!wanted) return;
    const found = context.terminals.find(({ terminalId }) => terminalId === wanted.id);
    if (found) navigator.open(found);
    else context.tell(`${quote(wanted.name)} is no longer there.`, true);
  }
}
