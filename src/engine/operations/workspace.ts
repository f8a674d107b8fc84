// The workspaces, as a person sees and arranges them.
import { randomUUID } from "node:crypto";
import { TermcueError } from "../../protocol/errors.js";
import { oneLine } from "../../protocol/one-line.js";
import type { Change } from "../../protocol/requests.js";
import { fingerprint } from "../../store/folders.js";
import { spaceOf } from "../../store/space.js";
import { requireOutside } from "../access.js";
import { snapshotOf, terminalsInPanes } from "../people/snapshot.js";
import { changingOf, isShown, summaryOf } from "../people/summary.js";
import type { Context, Operation } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { gone, type Target } from "../workspace/arrangement.js";
import { planShell, startOwn } from "../workspace/own-pane.js";
import { splitsOf } from "../workspace/tree.js";

/** Answers at once without `after`, and otherwise when something has changed or time is up. */
export const snapshot: Operation<"snapshot"> = async ({ after, unseen, layout }, context) => {
  const { call, viewers, monitor, panes, origins, questions, tasks, registry, access } = context;
  if (layout) requireOutside(call.caller, "open the workspace or answer for the person");
  if (!unseen) viewers.join(call.caller, layout ? "workspace" : "all");
  const shown = (): Terminal[] =>
    layout
      ? terminalsInPanes(context)
      : registry.all().filter((each) => isShown(each) && access.mayReach(call.caller, each));
  const stamp = (): string => {
    if (layout) panes.reconcile();
    const rest = layout && [
      process.pid,
      panes.changes,
      origins.changes,
      tasks.all().map(({ state }) => state),
      questions.all(),
    ];
    return fingerprint(JSON.stringify([rest, shown().map(changingOf)]));
  };
  await monitor.awaitChange(call, stamp, after);
  if (layout) return snapshotOf(stamp(), context);
  return { stamp: stamp(), terminals: shown().map(summaryOf), workspaces: [], panes: {}, origins: [], questions: [] };
};

export const arrange: Operation<"arrange"> = async ({ change }, context) => {
  const { panes } = context;
  const { arrangement } = panes;
  panes.reconcile();
  if ("focus" in change) panes.bringForward(change.focus, false);
  else if ("close" in change) await close(change.close, context);
  else if ("move" in change) move(change, context);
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

export const openPane: Operation<"openPane"> = async ({ launch, workspace: id, beside, side = "right" }, context) => {
  const { call, panes, registry } = context;
  const earlier = registry.startedBy(call);
  if (earlier) return { pane: panes.paneOf(earlier) ?? gone("pane") };
  panes.reconcile();
  const space = id && (panes.arrangement.workspaces.find((each) => each.id === id) ?? gone("workspace")).space;
  const plan = planShell(launch, [beside && panes.byId.get(beside)?.cwd, space, call.scope.cwd], context);
  const { id: terminal, cwd } = plan.about;
  const pane = randomUUID();
  panes.add(
    { id: pane, terminal, cwd, revives: true },
    beside ? { beside, side } : { space: space || spaceOf({ cwd }) },
  );
  panes.bringForward(pane, false);
  await startOwn(plan, "shell", context);
  return { pane };
};

/** A pane whose shell cannot start closes. */
export const restore: Operation<"restore"> = async ({ launch }, context) => {
  const { panes, registry } = context;
  const dormant = [...panes.byId.values()].filter((pane) => pane.dormant);
  const starts = dormant.map(async (pane) => {
    const old = panes.terminalOf(pane.id);
    if (old) registry.remove(old);
    Object.assign(pane, { dormant: undefined, terminal: undefined });
    const plan = planShell(launch, [pane.cwd], context);
    pane.terminal = plan.about.id;
    await startOwn(plan, "shell", context);
  });
  panes.changed();
  await Promise.allSettled(starts);
  return null;
};

/** An origin ends with its pane, also one that runs outside termcue. */
async function close(pane: string, { panes, origins, registry }: Context): Promise<void> {
  const stored = panes.byId.get(pane) ?? gone("pane");
  const terminal = panes.terminalOf(pane);
  stored.dormant = undefined;
  for (const origin of origins.all()) if (origin.pane === pane) origins.dismiss(origin);
  if (terminal) await (terminal.dying ?? registry.kill(terminal));
}

function move({ move: pane, beside, side = "right" }: Extract<Change, { move: string }>, { panes }: Context): void {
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
