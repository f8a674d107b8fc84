import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { nameOf } from "../hub/format.js";
import { safe } from "../hub/text.js";
import { STATES, type Summary } from "../protocol/viewing.js";
import { isHeld, refOf } from "../viewer/panes.js";
import { offerAction, offerPanel } from "./companions.js";
import { HubHost } from "./hub-host.js";
import { INDICATOR_MS, INDICATORS } from "./indicator.js";
import type { Processes } from "./processes.js";
import type { Run } from "./run.js";
import { type Tui, wasOnScreen } from "./screen.js";
import type { Settings } from "./settings.js";
import { statusText, Widget } from "./widget.js";

const KEY = "processes";
/** A row shows its time in seconds. */
const CLOCK_MS = 1000;
/** Pi has drawn a call's row by then, if it has one. */
const FIRST_DRAW_MS = 500;

/** All that a session shows in Pi's interactive interface, apart from the transcript's rows. */
export class Display {
  readonly hub: HubHost;
  private tui: Tui | undefined;
  /** Those that run, with the ones that need the person first. */
  private terminals: Summary[] = [];
  /** Those of them that have no row in sight. */
  private unseen: Summary[] = [];
  private status: string | undefined;
  private asked = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private readonly undo: (() => void)[];

  constructor(
    private readonly context: ExtensionContext,
    private readonly processes: Processes,
    private readonly settings: Settings,
    private readonly runs: () => Run[],
  ) {
    const hub = new HubHost(context, processes, settings);
    this.hub = hub;
    // It stays in place, and has no rows while it has nothing to show.
    context.ui.setWidget(KEY, (tui, theme) => {
      this.tui = tui;
      return new Widget(theme, {
        terminals: () => this.unseen,
        style: () => settings.values.processWidgetIndicator,
        open: (terminal) => hub.open(terminal && refOf(terminal)),
      });
    });
    this.undo = [offerAction(() => hub.open()), offerPanel(context, (panel) => hub.setPanel(panel))];
  }

  /** Call it when the terminals have changed. */
  update(): void {
    const { ui } = this.context;
    this.terminals = this.processes.listed
      .filter(({ state }) => state !== "exited")
      .sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
    const asked = this.terminals.filter(({ state }) => state === "asked");
    for (const terminal of asked.filter(({ terminalId }) => !this.asked.has(terminalId))) {
      const why = terminal.message ? ` ("${safe(terminal.message)}")` : "";
      const where = this.processes.isViewOnly(terminal) ? "`termcue hub`" : "/ps";
      ui.notify(`An agent needs you in ${nameOf(terminal)}${why}. Open it from ${where}.`, "warning");
    }
    this.asked = new Set(asked.map(({ terminalId }) => terminalId));
    this.redraw();
  }

  /** Draws now, and again for as long as something moves. */
  redraw(): void {
    clearTimeout(this.timer);
    const { tui } = this;
    if (!tui) return;
    this.findUnseen(tui);
    tui.requestRender();
    const { activityIndicator, processWidgetIndicator } = this.settings.values;
    const rows = this.runs().some(({ details }) => details.state === "running");
    const working = this.unseen.some(({ state }) => state === "running");
    const styles = [...(rows ? [activityIndicator] : []), ...(working ? [processWidgetIndicator] : [])];
    const moves = styles.some((style) => INDICATORS[style].length > 1);
    if (!rows && this.terminals.length === 0) return;
    this.timer = setTimeout(() => this.redraw(), moves ? INDICATOR_MS : CLOCK_MS).unref();
  }

  /**
   * Whether Pi last drew this line above the screen, in the terminal's own scrollback. To change it there, Pi has to
   * clear the terminal and write the whole transcript again.
   */
  inScrollback(line: string): boolean {
    const { tui } = this;
    return tui?.mode === "regular" && wasOnScreen(tui, line) === false;
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.tui = undefined;
    for (const undo of this.undo) undo();
    this.context.ui.setWidget(KEY, undefined);
    this.context.ui.setStatus(KEY, undefined);
    await this.hub.shutdown();
  }

  /** Pi raises no event when a row scrolls out of sight, so this looks between its frames. */
  private findUnseen(tui: Tui): void {
    const inSight = ({ heading, details }: Run): boolean =>
      heading === undefined ? Date.now() - details.startedAt < FIRST_DRAW_MS : wasOnScreen(tui, heading) === true;
    const { ui } = this.context;
    // What an overlay covers is in sight again as soon as that closes.
    const kept = ({ terminalId }: Summary): boolean => this.unseen.some((each) => each.terminalId === terminalId);
    this.unseen = this.terminals.filter((terminal) => {
      if (tui.hasOverlay()) return kept(terminal);
      const run = this.runs().find((each) => each.runsIn(terminal));
      return run ? !inSight(run) : terminal.session !== undefined || isHeld(terminal);
    });
    const status = statusText(this.unseen, ui.theme);
    if (status !== this.status) ui.setStatus(KEY, status);
    this.status = status;
  }
}
