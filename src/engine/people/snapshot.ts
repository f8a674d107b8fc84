// What the page and the hub are shown.
import { oneLine } from "../../protocol/one-line.js";
import type { Summary } from "../../protocol/viewing.js";
import type { OriginSummary, Pane, WorkspaceSnapshot } from "../../protocol/workspace.js";
import type { Origin } from "../origins/origins.js";
import type { Services } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { summaryOf } from "./summary.js";

/** Those that have a pane, oldest first. */
export function terminalsInPanes({ panes, registry }: Services): Terminal[] {
  const placed = new Set([...panes.byId.values()].map(({ terminal }) => terminal));
  return registry.all().filter(({ id }) => placed.has(id));
}

export function snapshotOf(stamp: string, services: Services): WorkspaceSnapshot {
  const { panes, origins, tasks, questions } = services;
  const hosts = new Map(origins.all().map(({ pane, id }) => [pane, id]));
  const managed = new Map(
    tasks
      .all()
      .map(({ pane, originName, policy, state, owner }) => [
        pane,
        { origin: oneLine(originName), policy, state, controller: owner },
      ]),
  );
  const shown = [...panes.byId.values()].map(({ id, dormant }): [string, Pane] => {
    const [terminal, task] = [panes.terminalOf(id), managed.get(id)];
    const released = (terminal?.about.task !== undefined && !task) || undefined;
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
    const liveTasks = tasks.of(origin).filter(({ owner }) => owner !== "finished").length;
    return { id, name: oneLine(name), cwd, pid, pane, grant, unattended, liveTasks };
  };
  return {
    ...{ stamp, terminals: terminalsInPanes(services).map(inPane), workspaces: panes.arrangement.workspaces },
    ...{ panes: Object.fromEntries(shown), origins: origins.all().map(ofOrigin), questions: questions.all() },
    focus: panes.focus,
  };
}
