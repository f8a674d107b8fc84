import { type Desk, type OriginSummary, type Pane, panesOf, type Tab, type Workspace } from "../protocol/workspace.js";

export interface Place {
  pane: Pane;
  tab: Tab;
  workspace: Workspace;
  /** The tab's number in its workspace, from 1. */
  number: number;
  /** The one that runs in the pane. */
  origin?: OriginSummary;
}

/** Finds where a pane or a terminal is. Without a desk, nothing has a place. */
export class Places {
  private readonly byPane = new Map<string, Place>();
  private readonly byTerminal = new Map<string, Place>();

  constructor(desk?: Desk) {
    for (const workspace of desk?.workspaces ?? []) {
      for (const [index, tab] of workspace.tabs.entries()) {
        for (const pane of panesOf(tab.layout).flatMap((id) => desk?.panes[id] ?? [])) {
          const origin = desk?.origins.find(({ id }) => id === pane.origin);
          const place = { pane, tab, workspace, number: index + 1, origin };
          this.byPane.set(pane.id, place);
          if (pane.terminal) this.byTerminal.set(pane.terminal, place);
        }
      }
    }
  }

  ofPane(id: string): Place | undefined {
    return this.byPane.get(id);
  }

  of({ paneId }: { paneId: string }): Place | undefined {
    return this.byTerminal.get(paneId);
  }
}
