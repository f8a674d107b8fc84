import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { panesOf, type Side } from "../protocol/workspace.js";
import { allowedRatio, splitsAround } from "../viewer/dividers.js";
import type { Seat } from "../viewer/seats.js";
import { bar, footer, type Hint, muted, strong, title } from "./bars.js";
import { keyName } from "./keys.js";
import { controlLabel, nameOf } from "./labels.js";
import type { LivePane } from "./live-pane.js";
import type { Mouse } from "./mouse.js";
import { Panes } from "./panes.js";
import type { Stage } from "./stage.js";
import { safe } from "./text.js";
import { axisOf, isForward, neighbour } from "./tiles.js";
import { BACK_KEYS, type Picture, type View } from "./view.js";

const MOVES: Record<string, Side> = {
  ...{ h: "left", j: "down", k: "up", l: "right" },
  ...{ left: "left", down: "down", up: "up", right: "right" },
};
const PUSHES: Record<string, Side> = { H: "left", J: "down", K: "up", L: "right" };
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
  private readonly panes: Panes;
  /** Where the active pane is, or was: one that closes under the person's fingers stays until they leave it. */
  private place: Seat | undefined;
  /** Whether ctrl+] leads to the tab's own keys even with one pane, as it does if the person came that way. */
  private arranged: boolean;
  private zoomed = false;
  /** Until the engine has it, each desk gets this too: a key that is held repeats sooner, and builds on it. */
  private pushed: { split: string; ratio: number } | undefined;

  /** `terminal` is for one that has no pane, as in Pi. */
  constructor(
    private readonly stage: Stage,
    private active: string,
    public typing: boolean,
    terminal?: Summary,
  ) {
    this.panes = new Panes(stage);
    this.panes.get(active, terminal);
    this.place = stage.places.ofPane(active);
    this.arranged = !typing;
  }

  private get live(): LivePane | undefined {
    return this.panes.get(this.active);
  }

  private get split(): boolean {
    return typeof this.place?.tab.layout === "object";
  }

  update(): void {
    const { places, go } = this.stage;
    const place = places.ofPane(this.active);
    this.place = place ?? this.place;
    for (const split of place ? splitsAround(place.tab.layout, place.id) : [])
      if (split.id === this.pushed?.split) split.ratio = this.pushed.ratio;
    if (place || this.typing) return;
    this.moveOn();
    go.settle();
  }

  draw({ cols, rows }: Size): Picture {
    const area = { col: 0, row: 1, cols, rows: rows - 2 };
    const inner = this.panes.draw(this.place?.tab.layout ?? this.active, this.active, area, this.zoomed);
    const picture = [this.title(cols), ...inner.rows, this.footer(cols)];
    return this.typing ? { ...inner, rows: picture } : { rows: picture };
  }

  input(data: string): void {
    const key = keyName(data);
    if (!this.typing) return void (key && this.command(key));
    // Escape just before ctrl+] arrives as one key with Alt.
    if (key === "ctrl+alt+]") this.live?.type("\x1b");
    const leaves = key === "ctrl+]" || key === "ctrl+alt+]" || (key === "ctrl+\\" && this.stage.host.nested);
    // Letters do nothing once it has ended: the rest of a word that was being typed must not reach the list.
    if (leaves || (key === "escape" && this.live?.terminal.status === "exited")) this.stopTyping();
    else this.live?.type(data);
  }

  mouse(mouse: Mouse): void {
    if (this.typing) this.panes.mouse(this.active, mouse);
  }

  hide(): void {
    this.panes.stop();
  }

  private stopTyping(): void {
    this.live?.handBack();
    this.typing = false;
    if (!this.split && !this.arranged) this.stage.go.list();
    else if (!this.stage.places.ofPane(this.active)) this.moveOn();
  }

  /** From a pane that has closed. */
  private moveOn(): void {
    const { desk, go } = this.stage;
    const tab = desk?.workspaces.flatMap(({ tabs }) => tabs).find(({ id }) => id === this.place?.tab.id);
    if (tab) this.activate(tab.activePane);
    else go.list();
  }

  private command(key: string): void {
    const { stage, active, place, live } = this;
    const [move, push] = [MOVES[key], PUSHES[key]];
    if (BACK_KEYS.includes(key) || !place) stage.go.list(live?.terminal);
    else if (move) this.focus(neighbour(place.tab.layout, active, move));
    else if (push) this.push(place, push);
    else if (key === "[" || key === "]") this.turn(place, key === "]" ? 1 : -1);
    else if (key === "enter" && live?.terminal.pipe) stage.go.output(live.terminal);
    else if (key === "enter" && live) this.typing = this.arranged = true;
    else if (key === "v" || key === "s") stage.go.shell({ beside: active, side: key === "v" ? "right" : "down" });
    else if (key === "n") stage.go.shell({ workspace: place.workspace.id });
    else if (key === "c") live?.takeControl();
    else if (key === "r") live?.handBack();
    else if (key === "z") this.zoomed = !this.zoomed;
    else if (key === "x") this.close(place);
    else if (key === "?") stage.go.ask({ title: "Keys of a tab", details: HELP, choices: [], dismiss: "Back" });
  }

  private activate(pane: string): void {
    this.active = pane;
    this.place = this.stage.places.ofPane(pane);
  }

  private focus(pane: string | undefined): void {
    if (!pane) return;
    this.activate(pane);
    this.stage.act(this.stage.host.viewer.arrange({ focus: pane }));
  }

  private turn({ workspace: { tabs }, number }: Seat, by: number): void {
    this.focus(tabs.at((number - 1 + by) % tabs.length)?.activePane);
  }

  private push({ tab }: Seat, side: Side): void {
    const split = splitsAround(tab.layout, this.active).find(({ axis }) => axis === axisOf(side));
    if (!split) return;
    split.ratio = allowedRatio(split.ratio + (isForward(side) ? RATIO_STEP : -RATIO_STEP));
    const change = { split: split.id, ratio: split.ratio };
    this.pushed = change;
    const forget = (): void => {
      if (this.pushed === change) this.pushed = undefined;
    };
    // A desk that was sent just before the answer can be seen just after it.
    this.stage.act(this.stage.host.viewer.arrange(change).finally(() => setImmediate(forget)));
  }

  private close({ id, terminal, origin }: Seat): void {
    const { stage } = this;
    const close = (): void => stage.act(stage.host.viewer.arrange({ close: id }));
    const details = terminal ? [`This ends ${terminal.command}.`] : [];
    if (origin) details.push(`${origin.name} loses its registration and any grant.`);
    const name = terminal ? nameOf(terminal) : "this pane";
    if (terminal?.status === "exited") close();
    else stage.go.ask({ title: `Close ${name}?`, details, choices: [["Close it", close]], dismiss: "Keep it" });
  }

  private title(width: number): string {
    const { stage, place, live } = this;
    const { theme } = stage.host;
    if (live && (!place || (this.typing && !this.split))) return title(stage, live.terminal, width);
    if (!place) return "";
    const { workspace, tab, number } = place;
    const panes = panesOf(tab.layout);
    const name = `  tab ${number} of ${workspace.tabs.length}${tab.title ? `  ${safe(tab.title)}` : ""}`;
    const alone = live && !this.split ? nameOf(live.terminal) : "";
    const which = this.split ? `pane ${panes.indexOf(this.active) + 1} of ${panes.length}` : alone;
    return bar(theme, [strong(theme, safe(workspace.name)), muted(theme, name)], [muted(theme, which)], width);
  }

  private footer(width: number): string {
    const { stage, typing } = this;
    const terminal = this.live?.terminal;
    const status = terminal && controlLabel(terminal, stage);
    const yours = this.live?.held;
    const takeable = terminal !== undefined && stage.isShared(terminal) && !yours && !this.place?.origin;
    if (typing && status && takeable) status.text += "; type to take it";
    const leave = stage.host.nested ? "ctrl+\\ or ctrl+]" : "ctrl+]";
    if (typing) return footer(stage, status, [[leave, yours ? "hand back" : "back"]], width, true);
    const hints: Hint[] = [["?", "keys"]];
    if (terminal) hints.push(["enter", terminal.pipe ? "scroll" : "type"]);
    if (yours || takeable) hints.push(yours ? ["r", "return control"] : ["c", "take control"]);
    if (this.split) hints.push(["hjkl", "move"], ["HJKL", "resize"]);
    hints.push(["v/s", "split"], ["x", "close"], ["[/]", "tabs"], ["esc", "back"]);
    return footer(stage, status, hints, width);
  }
}
