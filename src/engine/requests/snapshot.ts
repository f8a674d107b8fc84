// What viewers are shown, apart from screens.

import { oneLine } from "../../protocol/one-line.js";
import type { Summary } from "../../protocol/viewing.js";
import type { OriginSummary, Pane, WorkspaceSnapshot } from "../../protocol/workspace.js";
import { fingerprint } from "../../store/folders.js";
import type { Caller } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Origin } from "../supervision/origins.js";
import { changingOf, isShown, summaryOf } from "../workspace/summary.js";
import type { Services } from "./services.js";

export type SnapshotServices = Pick<Services, "registry" | "access" | "origins" | "approvals" | "panes" | "tasks">;

/** Those that the caller may see, or with `layout` those that have a pane. Oldest first. */
function terminalsFor(caller: Caller, layout: boolean, { panes, registry, access }: SnapshotServices): Terminal[] {
  if (!layout) return registry.all().filter((each) => isShown(each) && access.mayReach(caller, each));
  panes.reconcile();
  const placed = new Set([...panes.byId.values()].map(({ terminal }) => terminal));
  return registry.all().filter(({ id }) => placed.has(id));
}

/** Differs whenever the snapshot has news for a person. It costs much less than the snapshot. */
export function stampOf(caller: Caller, layout: boolean, services: SnapshotServices): string {
  const { panes, origins, tasks, approvals } = services;
  const terminals = terminalsFor(caller, layout, services).map(changingOf);
  const rest = layout && [
    process.pid,
    panes.changes,
    origins.changes,
    tasks.all().map(({ state }) => state),
    approvals.all(),
  ];
  return fingerprint(JSON.stringify([terminals, rest]));
}

export function snapshotOf(caller: Caller, layout: boolean, services: SnapshotServices): WorkspaceSnapshot {
  const { panes, origins, tasks, approvals } = services;
  const stamp = stampOf(caller, layout, services);
  const terminals = terminalsFor(caller, layout, services);
  if (!layout)
    return { stamp, terminals: terminals.map(summaryOf), workspaces: [], panes: {}, origins: [], approvals: [] };
  const hosts = new Map(origins.all().map(({ pane, id }) => [pane, id]));
  const managed = new Map(
    tasks
      .all()
      .map(({ pane, originName, policy, state, controller }) => [
        pane,
        { origin: oneLine(originName), policy, state, controller },
      ]),
  );
  const shown = [...panes.byId.values()].map(({ id, dormant }): [string, Pane] => {
    const [terminal, task] = [panes.terminalOf(id), managed.get(id)];
    const released = (terminal?.kind.type === "task" && !task) || undefined;
    return [id, { id, terminal: terminal?.id, origin: hosts.get(id), task, released, dormant }];
  });
  const released = new Set(shown.flatMap(([, pane]) => (pane.released ? pane.terminal : [])));
  const inPane = (terminal: Terminal): Summary => {
    const summary = summaryOf(terminal);
    // The agent that asked can no longer hear the answer.
    return released.has(terminal.id) && summary.state === "asked" ? { ...summary, state: "person" } : summary;
  };
  const ofOrigin = (origin: Origin): OriginSummary => {
    const { id, name, cwd, pid, pane, grant, unattended } = origin;
    const liveTasks = tasks.of(origin).filter(({ controller }) => controller !== "finished").length;
    return { id, name: oneLine(name), cwd, pid, pane, grant, unattended, liveTasks };
  };
  return {
    stamp,
    terminals: terminals.map(inPane),
    workspaces: panes.arrangement.workspaces,
    panes: Object.fromEntries(shown),
    origins: origins.all().map(ofOrigin),
    approvals: approvals.all(),
    focus: panes.focus,
  };
}
