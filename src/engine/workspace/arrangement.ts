import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { gone } from "../../protocol/errors.js";
import { panesOf, type Side, type Tab, type Workspace } from "../../protocol/workspace.js";
import { parentOf, replacing, withBeside } from "./tree.js";

export interface PaneLocation {
  workspace: Workspace;
  tab: Tab;
}

/** A tab of its own in a space's workspace, or a share of another pane's room. */
export type Target = { space: string } | { beside: string; side: Side; share?: number };

/** Which pane is where. A tab goes with its last pane, and a workspace with its last tab. */
export class Arrangement {
  private readonly places = new Map<string, PaneLocation>();

  constructor(readonly workspaces: Workspace[]) {
    for (const workspace of workspaces)
      for (const tab of workspace.tabs)
        for (const pane of panesOf(tab.layout)) this.places.set(pane, { workspace, tab });
  }

  locationOf(pane: string): PaneLocation | undefined {
    return this.places.get(pane);
  }

  require(pane: string): PaneLocation {
    return this.places.get(pane) ?? gone("pane");
  }

  tabs(): Tab[] {
    return this.workspaces.flatMap(({ tabs }) => tabs);
  }

  put(pane: string, target: Target): void {
    if ("beside" in target) {
      const place = this.require(target.beside);
      place.tab.layout = withBeside(place.tab.layout, target.beside, pane, target.side, target.share ?? 0.5);
      this.places.set(pane, place);
      return;
    }
    const { space } = target;
    const tab: Tab = { id: randomUUID(), layout: pane, activePane: pane };
    const known = this.workspaces.find((each) => each.space === space);
    const workspace = known ?? { id: randomUUID(), name: basename(space) || space, space, tabs: [], activeTab: tab.id };
    if (!known) this.workspaces.push(workspace);
    workspace.tabs.push(tab);
    this.places.set(pane, { workspace, tab });
  }

  take(pane: string): void {
    const { workspace, tab } = this.require(pane);
    const parent = parentOf(tab.layout, pane);
    this.places.delete(pane);
    if (parent) {
      tab.layout = replacing(tab.layout, pane, undefined) as Tab["layout"];
      if (tab.activePane === pane) tab.activePane = panesOf(parent).find((other) => other !== pane) as string;
      return;
    }
    const index = workspace.tabs.indexOf(tab);
    workspace.tabs.splice(index, 1);
    const neighbour = workspace.tabs[Math.max(0, index - 1)];
    if (!neighbour) this.workspaces.splice(this.workspaces.indexOf(workspace), 1);
    else if (workspace.activeTab === tab.id) workspace.activeTab = neighbour.id;
  }

  bringForward(pane: string): void {
    const { workspace, tab } = this.require(pane);
    workspace.activeTab = tab.id;
    tab.activePane = pane;
  }
}
