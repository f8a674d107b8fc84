// Moving a tab's dividers. The page bundles this too, so it uses nothing of Node.
import { TASK_LIMITS } from "../protocol/tasks.js";
import { type Layout, panesOf, type Split } from "../protocol/workspace.js";

/** The splits that hold a pane, innermost first. */
export function splitsAround(layout: Layout, paneId: string): Split[] {
  if (typeof layout === "string" || !panesOf(layout).includes(paneId)) return [];
  return [...splitsAround(layout.first, paneId), ...splitsAround(layout.second, paneId), layout];
}

/** The nearest that the engine takes, rounded so that equal steps there and back end where they began. */
export function allowedRatio(ratio: number): number {
  const { minimum, maximum } = TASK_LIMITS.ratio;
  return Math.min(maximum, Math.max(minimum, Number(ratio.toFixed(3))));
}
