// The workspaces, as a person sees and arranges them.

import { randomUUID } from "node:crypto";
import { gone, TermcueError } from "../../../protocol/errors.js";
import { oneLine } from "../../../protocol/one-line.js";
import type { Change } from "../../../protocol/requests.js";
import { spaceOf } from "../../../store/space.js";
import { Waiting } from "../../core/waits/wait.js";
import type { Origins } from "../../supervision/origins.js";
import type { Target } from "../../workspace/arrangement.js";
import type { Panes } from "../../workspace/panes.js";
import { planShell, startPersonal } from "../../workspace/personal-panes.js";
import { splitsOf } from "../../workspace/tree.js";
import type { Operation } from "../operation.js";
import { type SnapshotServices, snapshotOf, stampOf } from "../snapshot.js";

type ShellServices = "panes" | "registry" | "folder";

/** Answers at once without `after`, and otherwise when something has changed or time is up. */
export const snapshot: Operation<"snapshot", keyof SnapshotServices | "viewers" | "monitor"> = async (
  { after, unseen, layout = false },
  call,
  services,
) => {
  const { viewers, monitor, panes, origins, approvals } = services;
  if (!unseen) viewers.join(call.caller, layout ? "workspace" : "all");
  const wait = new Waiting(call)
    .wakeOn(panes.events, "changed")
    .wakeOn(origins.events, "changed")
    .wakeOn(approvals.events, "changed");
  await monitor.awaitChange(wait, () => stampOf(call.caller, layout, services), after);
  return snapshotOf(call.caller, layout, services);
};

export const arrange: Operation<"arrange", "panes" | "origins"> = async ({ change }, _call, { panes, origins }) => {
  const { arrangement } = panes;
  panes.reconcile();
  if ("focus" in change) panes.bringForward(change.focus, false);
  else if ("close" in change) await close(change.close, panes, origins);
  else if ("move" in change) move(change, panes);
  else if ("tab" in change) {
    const tab = arrangement.tabs().find(({ id }) => id === change.tab) ?? gone("tab");
    tab.title = oneLine(change.title).trim() || undefined;
  } else {
    const splits = arrangement.tabs().flatMap(({ layout }) => splitsOf(layout));
    (splits.find(({ id }) => id === change.split) ?? gone("split")).ratio = change.ratio;
  }
  panes.changed();
  return null;
};

export const openPane: Operation<"openPane", ShellServices> = async (
  { launch, workspace: id, beside, side = "right" },
  call,
  { panes, registry, folder },
) => {
  const earlier = call.earlier.started;
  if (earlier) return { pane: panes.paneOf(earlier) ?? gone("pane") };
  panes.reconcile();
  const space = id && (panes.arrangement.workspaces.find((each) => each.id === id) ?? gone("workspace")).space;
  const plan = planShell(launch, [beside && panes.byId.get(beside)?.cwd, space, call.scope.cwd], call, folder);
  const { id: terminal, cwd } = plan.spec;
  const pane = randomUUID();
  panes.add(
    { id: pane, terminal, cwd, revives: true },
    beside ? { beside, side } : { space: space || spaceOf({ cwd }) },
  );
  panes.bringForward(pane, false);
  await startPersonal(plan, { type: "personalShell" }, registry);
  return { pane };
};

/** A pane whose shell cannot start closes. */
export const restore: Operation<"restore", ShellServices> = async ({ launch }, call, { panes, registry, folder }) => {
  const dormant = [...panes.byId.values()].filter((pane) => pane.dormant);
  const starts = dormant.map(async (pane) => {
    panes.terminalOf(pane.id)?.remove();
    Object.assign(pane, { dormant: undefined, terminal: undefined });
    const plan = planShell(launch, [pane.cwd], call, folder);
    pane.terminal = plan.spec.id;
    await startPersonal(plan, { type: "personalShell" }, registry);
  });
  panes.changed();
  await Promise.allSettled(starts);
  return null;
};

/** An origin ends with its pane, also one that runs outside termcue. */
async function close(pane: string, panes: Panes, origins: Origins): Promise<void> {
  const stored = panes.byId.get(pane) ?? gone("pane");
  const terminal = panes.terminalOf(pane);
  stored.dormant = undefined;
  for (const origin of origins.all()) if (origin.pane === pane) origins.dismiss(origin);
  if (terminal) await (terminal.killing ?? terminal.kill());
}

function move({ move: pane, beside, side = "right" }: Extract<Change, { move: string }>, panes: Panes): void {
  const { arrangement } = panes;
  const { workspace, tab } = arrangement.require(pane);
  // An origin's boundary is its workspace.
  if (beside !== undefined && arrangement.require(beside).workspace !== workspace)
    throw new TermcueError("invalidRequest", "A pane stays in its workspace. Move it beside one that is there too.");
  const target: Target = beside === undefined ? { space: workspace.space } : { beside, side };
  if (beside === undefined ? tab.layout !== pane : beside !== pane) {
    arrangement.take(pane);
    arrangement.put(pane, target);
  }
  panes.bringForward(pane, false);
}
