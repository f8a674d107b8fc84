import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Hub, type HubOptions } from "../hub/hub.js";
import type { TerminalRef } from "../protocol/requests.js";
import { Viewer } from "../viewer/viewer.js";
import type { Panel } from "./companions.js";
import type { Processes } from "./processes.js";
import { inOrigin } from "./registration.js";
import type { Settings } from "./settings.js";

const TAB = "termcue.processes";
/** A side panel does not say how tall it is. This leaves room for its tabs. */
const PANEL_CHROME_ROWS = 2;

type Surface = Pick<HubOptions, "theme" | "height" | "requestRender">;

/** Shows the Process Hub in Pi: in a side panel's tab, or over the whole screen. */
export class HubHost {
  private panel: Panel | undefined;
  private hub: Hub | undefined;
  /** Takes the hub off the screen. It is set for as long as the hub is open. */
  private remove: (() => void) | undefined;
  private inPanel = false;
  private readonly viewer: Viewer;
  private disposed: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: ExtensionContext,
    private readonly processes: Processes,
    private readonly settings: Settings,
  ) {
    this.viewer = new Viewer({ cwd: context.cwd, passive: true });
  }

  open(terminal?: TerminalRef): void {
    const panel = this.settings.values.processHubPresentation === "side-panel" ? this.panel : undefined;
    if (this.remove && !this.inPanel) {
      if (terminal) this.hub?.open(terminal);
      return;
    }
    // Adding the tab again is the one way to bring it to the front.
    this.close();
    this.inPanel = panel !== undefined;
    if (panel) this.openTab(panel, terminal);
    else this.openOverlay(terminal);
  }

  setPanel(panel: Panel | undefined): void {
    if (this.inPanel) this.close();
    this.panel = panel;
  }

  async shutdown(): Promise<void> {
    this.close();
    await this.disposed;
    this.viewer.close();
  }

  private close(): void {
    const { remove } = this;
    this.remove = undefined;
    this.release();
    remove?.();
  }

  private release(): void {
    this.disposed = Promise.all([this.disposed, this.hub?.dispose()]);
    this.hub = undefined;
  }

  private create(surface: Surface, open?: TerminalRef): Hub {
    const { processes, viewer } = this;
    this.release();
    this.hub = new Hub({
      ...surface,
      viewer,
      open,
      nested: inOrigin(),
      filter: (terminal) => processes.concerns(terminal),
      ownerLabel: (terminal) => processes.ownerLabel(terminal),
      viewOnly: (terminal) => processes.isViewOnly(terminal),
      onClose: () => this.close(),
    });
    return this.hub;
  }

  private openOverlay(terminal?: TerminalRef): void {
    void this.context.ui.custom<void>(
      (tui, theme, _keys, done) => {
        this.remove = done;
        return this.create(
          { theme, height: () => tui.terminal.rows, requestRender: () => tui.requestRender() },
          terminal,
        );
      },
      { overlay: true, overlayOptions: { anchor: "top-left", width: "100%", maxHeight: "100%" } },
    );
  }

  private openTab(panel: Panel, terminal?: TerminalRef): void {
    this.remove = () => panel.removeTab(TAB);
    const create: Parameters<Panel["addTab"]>[0]["create"] = (host, theme) => {
      const height = (): number => (host.tui?.terminal.rows ?? process.stdout.rows) - PANEL_CHROME_ROWS;
      const requestRender = (): void => (host.requestRender ? host.requestRender() : host.tui?.requestRender());
      return this.create({ theme, height, requestRender }, terminal);
    };
    const onClose = (): void => {
      this.remove = undefined;
      this.release();
    };
    panel.addTab({ id: TAB, label: "Processes", create, onClose }, { activate: true, focus: true });
    panel.show();
  }
}
