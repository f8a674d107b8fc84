import type { Summary } from "../protocol/viewing.js";
import type { WorkspaceSnapshot } from "../protocol/workspace.js";
import { listPanes, type PaneInfo } from "../viewer/panes.js";

/** Finds a pane by its id or by its terminal. It is empty in a hub that shows no workspaces. */
export class PaneIndex {
  private readonly byPane: Map<string, PaneInfo>;
  private readonly byTerminal: Map<string | undefined, PaneInfo>;

  constructor(snapshot?: WorkspaceSnapshot) {
    const panes = snapshot ? listPanes(snapshot) : [];
    this.byPane = new Map(panes.map((pane) => [pane.id, pane]));
    this.byTerminal = new Map(panes.map((pane) => [pane.terminal?.terminalId, pane]));
  }

  get(paneId: string): PaneInfo | undefined {
    return this.byPane.get(paneId);
  }

  ofTerminal({ terminalId }: Summary): PaneInfo | undefined {
    return this.byTerminal.get(terminalId);
  }
}
