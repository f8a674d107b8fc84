import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { panesOf, type Side } from "../protocol/workspace.js";
import { allowedRatio, splitsAround } from "../viewer/dividers.js";
import type { PaneInfo } from "../viewer/panes.js";
import { bar, footer, type Hint, muted, strong, title } from "./bars.js";
import type { HubContext } from "./context.js";
import { nameOf } from "./format.js";
import { keyName } from "./keys.js";
import type { LivePane } from "./live-pane.js";
import type { Mouse } from "./mouse.js";
import { controlLabel } from "./ownership.js";
import { PaneGrid } from "./pane-grid.js";
import { safe } from "./text.js";
import { axisOf, isForward, neighbour } from "./tiles.js";
import { BACK_KEYS, type Picture, type View } from "./view.js";

const FOCUS_KEYS: Record<string, Side> = {
  h: "left",
  j: "down",
  k: "up",
  l: "right",
  left: "left",
  down: "down",
  up: "up",
  right: "right",
};
const RESIZE_KEYS: Record<string, Side> = { H: "left", J: "down", K: "up", L: "right" };
const RATIO_STEP = 0.05;

const HELP = [
  "h j k l, arrows: go to another pane. H J K L: move the divider.",
  "enter: type in the pane, until ctrl+] hands it back.",
  "c: take control. r: return control.",
  "v, s: open a shell of your own beside it, or below it. n: in a new tab.",
  "z: show the pane alone, or all again. x: close the pane.",
  "[ ]: go to the tab before, or after.",
];

/** A tab's panes, live. While the person types in one, every key but ctrl+] is its program's. */
export class TabView implements View {
  private readonly grid: PaneGrid;
  /** Where the active pane is, or was: one that closes under the person's fingers stays until they leave it. */
  private pane: PaneInfo | undefined;
  /** Whether ctrl+] leads to the tab's own keys even with one pane, as it does if the person came that way. */
  private arranged: boolean;
  private zoomed = false;
  /** Until the engine has it, each snapshot gets this too: a key that is held repeats sooner, and builds on it. */
  private pendingResize: { split: string; ratio: number } | undefined;

  /** `terminal` is for one that has no pane, as in Pi. */
  constructor(
    private readonly context: HubContext,
    private activeId: string,
    public typing: boolean,
    terminal?: Summary,
  ) {
    this.grid = new PaneGrid(context);
    this.grid.get(activeId, terminal);
    this.pane = context.paneIndex.get(activeId);
    this.arranged = !typing;
  }

  private get live(): LivePane | undefined {
    return this.grid.get(this.activeId);
  }

  private get split(): boolean {
    return typeof this.pane?.tab.layout === "object";
  }

  update(): void {
    const { paneIndex, navigate } = this.context;
    const pane = paneIndex.get(this.activeId);
    this.pane = pane ?? this.pane;
    for (const split of pane ? splitsAround(pane.tab.layout, pane.id) : [])
      if (split.id === this.pendingResize?.split) split.ratio = this.pendingResize.ratio;
    if (pane || this.typing) return;
    this.moveOn();
    navigate.settle();
  }

  draw({ cols, rows }: Size): Picture {
    const area = { col: 0, row: 1, cols, rows: rows - 2 };
    const inner = this.grid.draw(this.pane?.tab.layout ?? this.activeId, this.activeId, area, this.zoomed);
    const picture = [this.title(cols), ...inner.rows, this.footer(cols)];
    return this.typing ? { ...inner, rows: picture } : { rows: picture };
  }

  input(data: string): void {
    const key = keyName(data);
    if (!this.typing) return void (key && this.command(key));
    // Escape just before ctrl+] arrives as one key with Alt.
    if (key === "ctrl+alt+]") this.live?.type("\x1b");
    const leaves = key === "ctrl+]" || key === "ctrl+alt+]" || (key === "ctrl+\\" && this.context.host.nested);
    // Letters do nothing once it has ended: the rest of a word that was being typed must not reach the list.
    if (leaves || (key === "escape" && this.live?.terminal.status === "exited")) this.stopTyping();
    else this.live?.type(data);
  }

  mouse(mouse: Mouse): void {
    if (this.typing) this.grid.mouse(this.activeId, mouse);
  }

  hide(): void {
    this.grid.stop();
  }

  private stopTyping(): void {
    this.live?.handBack();
    this.typing = false;
    if (!this.split && !this.arranged) this.context.navigate.list();
    else if (!this.context.paneIndex.get(this.activeId)) this.moveOn();
  }

  /** From a pane that has closed. */
  private moveOn(): void {
    const { snapshot, navigate } = this.context;
    const tab = snapshot?.workspaces.flatMap(({ tabs }) => tabs).find(({ id }) => id === this.pane?.tab.id);
    if (tab) this.activate(tab.activePane);
    else navigate.list();
  }

  private command(key: string): void {
    const { context, activeId, pane, live } = this;
    const [focusSide, resizeSide] = [FOCUS_KEYS[key], RESIZE_KEYS[key]];
    if (BACK_KEYS.includes(key) || !pane) context.navigate.list(live?.terminal);
    else if (focusSide) this.focus(neighbour(pane.tab.layout, activeId, focusSide));
    else if (resizeSide) this.resize(pane, resizeSide);
    else if (key === "[" || key === "]") this.switchTab(pane, key === "]" ? 1 : -1);
    else if (key === "enter" && live?.terminal.pipe) context.navigate.output(live.terminal);
    else if (key === "enter" && live) this.typing = this.arranged = true;
    else if (key === "v" || key === "s")
      context.navigate.shell({ beside: activeId, side: key === "v" ? "right" : "down" });
    else if (key === "n") context.navigate.shell({ workspace: pane.workspace.id });
    else if (key === "c") live?.takeControl();
    else if (key === "r") live?.handBack();
    else if (key === "z") this.zoomed = !this.zoomed;
    else if (key === "x") this.close(pane);
    else if (key === "?") context.navigate.ask({ title: "Keys of a tab", details: HELP, choices: [], dismiss: "Back" });
  }

  private activate(paneId: string): void {
    this.activeId = paneId;
    this.pane = this.context.paneIndex.get(paneId);
  }

  private focus(paneId: string | undefined): void {
    if (!paneId) return;
    this.activate(paneId);
    this.context.act(this.context.host.viewer.arrange({ focus: paneId }));
  }

  private switchTab({ workspace: { tabs }, number }: PaneInfo, by: number): void {
    this.focus(tabs.at((number - 1 + by) % tabs.length)?.activePane);
  }

  private resize({ tab }: PaneInfo, side: Side): void {
    const split = splitsAround(tab.layout, this.activeId).find(({ axis }) => axis === axisOf(side));
    if (!split) return;
    split.ratio = allowedRatio(split.ratio + (isForward(side) ? RATIO_STEP : -RATIO_STEP));
    const change = { split: split.id, ratio: split.ratio };
    this.pendingResize = change;
    const forget = (): void => {
      if (this.pendingResize === change) this.pendingResize = undefined;
    };
    // A snapshot that was sent just before the answer can be seen just after it.
    this.context.act(this.context.host.viewer.arrange(change).finally(() => setImmediate(forget)));
  }

  private close({ id, terminal, origin }: PaneInfo): void {
    const { context } = this;
    const close = (): void => context.act(context.host.viewer.arrange({ close: id }));
    const details = terminal ? [`This ends ${terminal.command}.`] : [];
    if (origin) details.push(`${origin.name} loses its registration and any grant.`);
    const name = terminal ? nameOf(terminal) : "this pane";
    if (terminal?.status === "exited") close();
    else context.navigate.ask({ title: `Close ${name}?`, details, choices: [["Close it", close]], dismiss: "Keep it" });
  }

  private title(width: number): string {
    const { context, pane, live } = this;
    const { theme } = context.host;
    if (live && (!pane || (this.typing && !this.split))) return title(context, live.terminal, width);
    if (!pane) return "";
    const { workspace, tab, number } = pane;
    const paneIds = panesOf(tab.layout);
    const name = `  tab ${number} of ${workspace.tabs.length}${tab.title ? `  ${safe(tab.title)}` : ""}`;
    const alone = live && !this.split ? nameOf(live.terminal) : "";
    const which = this.split ? `pane ${paneIds.indexOf(this.activeId) + 1} of ${paneIds.length}` : alone;
    return bar(theme, [strong(theme, safe(workspace.name)), muted(theme, name)], [muted(theme, which)], width);
  }

  private footer(width: number): string {
    const { context, typing } = this;
    const terminal = this.live?.terminal;
    const status = terminal && controlLabel(terminal, context);
    const yours = this.live?.held;
    const takeable = terminal !== undefined && context.isShared(terminal) && !yours && !this.pane?.origin;
    if (typing && status && takeable) status.text += "; type to take it";
    const leave = context.host.nested ? "ctrl+\\ or ctrl+]" : "ctrl+]";
    if (typing) return footer(context, status, [[leave, yours ? "hand back" : "back"]], width, true);
    const hints: Hint[] = [["?", "keys"]];
    if (terminal) hints.push(["enter", terminal.pipe ? "scroll" : "type"]);
    if (yours || takeable) hints.push(yours ? ["r", "return control"] : ["c", "take control"]);
    if (this.split) hints.push(["hjkl", "move"], ["HJKL", "resize"]);
    hints.push(["v/s", "split"], ["x", "close"], ["[/]", "tabs"], ["esc", "back"]);
    return footer(context, status, hints, width);
  }
}
