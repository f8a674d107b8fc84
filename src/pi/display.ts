import type { ExtensionContext, ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import { safe } from "../hub/text.js";
import type { Summary } from "../protocol/viewing.js";
import { refOf } from "../viewer/viewer.js";
import { offerAction, offerPanel } from "./companions.js";
import { HubHost } from "./hub-host.js";
import { INDICATOR_MS, INDICATORS } from "./indicator.js";
import type { Processes } from "./processes.js";
import type { Settings } from "./settings.js";
import { inBackground, statusText, Widget } from "./widget.js";

const KEY = "processes";
/** A row shows its time in seconds. */
const CLOCK_MS = 1000;

type Tui = Parameters<Parameters<ExtensionUIContext["custom"]>[0]>[0];

/** All that a session shows in Pi's interactive interface, apart from the transcript's rows. */
export class Display {
  readonly hub: HubHost;
  private tui: Tui | undefined;
  private terminals: Summary[] = [];
  private asked = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private readonly undo: (() => void)[];

  /** `rowsAtWork` says whether a row of the transcript has an indicator to move. */
  constructor(
    private readonly context: ExtensionContext,
    private readonly processes: Processes,
    private readonly settings: Settings,
    private readonly rowsAtWork: () => boolean,
  ) {
    const hub = new HubHost(context, processes, settings);
    this.hub = hub;
    // It stays in place, and has no rows while nothing runs.
    context.ui.setWidget(KEY, (tui, theme) => {
      this.tui = tui;
      return new Widget(theme, {
        terminals: () => this.terminals,
        style: () => settings.values.processWidgetIndicator,
        open: (terminal) => hub.open(terminal && refOf(terminal)),
      });
    });
    this.undo = [offerAction(() => hub.open()), offerPanel(context, (panel) => hub.setPanel(panel))];
  }

  /** Call it when the terminals have changed. */
  update(): void {
    const { ui } = this.context;
    this.terminals = inBackground(this.processes.listed);
    ui.setStatus(KEY, statusText(this.terminals, ui.theme));
    const asked = this.terminals.filter(({ state }) => state === "asked");
    for (const { name, message } of asked.filter(({ paneId }) => !this.asked.has(paneId))) {
      ui.notify(
        `An agent needs you in ${safe(name)}${message ? ` ("${safe(message)}")` : ""}. Open it from /ps.`,
        "warning",
      );
    }
    this.asked = new Set(asked.map(({ paneId }) => paneId));
    this.redraw();
  }

  /** Draws now, and again for as long as something moves. */
  redraw(): void {
    clearTimeout(this.timer);
    this.tui?.requestRender();
    const { activityIndicator, processWidgetIndicator } = this.settings.values;
    const rows = this.rowsAtWork();
    const working = this.terminals.some(({ state }) => state === "running");
    const styles = [...(rows ? [activityIndicator] : []), ...(working ? [processWidgetIndicator] : [])];
    const moves = styles.some((style) => INDICATORS[style].length > 1);
    if (!this.tui || (!rows && this.terminals.length === 0)) return;
    this.timer = setTimeout(() => this.redraw(), moves ? INDICATOR_MS : CLOCK_MS).unref();
  }

  /**
   * Whether Pi last drew this line above the screen, in the terminal's own scrollback. To change it there, Pi has to
   * clear the terminal and write the whole transcript again.
   */
  inScrollback(line: string): boolean {
    const { tui } = this;
    if (tui?.mode !== "regular") return false;
    const drawn = (tui as { captureRenderState?(): { previousLines: string[] } }).captureRenderState?.().previousLines;
    return drawn !== undefined && !drawn.slice(-tui.terminal.rows).some((each) => each.includes(line));
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.tui = undefined;
    for (const undo of this.undo) undo();
    this.context.ui.setWidget(KEY, undefined);
    this.context.ui.setStatus(KEY, undefined);
    await this.hub.shutdown();
  }
}
