// The tree of splits in one tab.
import { randomUUID } from "node:crypto";
import type { Layout, Side, Split } from "../../protocol/workspace.js";

export function splitsOf(layout: Layout): Split[] {
  return typeof layout === "string" ? [] : [layout, ...splitsOf(layout.first), ...splitsOf(layout.second)];
}

export function parentOf(layout: Layout, pane: string): Split | undefined {
  return splitsOf(layout).find(({ first, second }) => first === pane || second === pane);
}

/** The ratio that gives one half of a split this share. */
export function ratioFor(isFirst: boolean, share: number): number {
  return isFirst ? share : Math.round((1 - share) * 1e6) / 1e6;
}

/** Gives `pane` that share of the anchor's room. */
export function withBeside(layout: Layout, anchor: string, pane: string, side: Side, share: number): Layout {
  const isFirst = side === "left" || side === "up";
  const [first, second] = isFirst ? [pane, anchor] : [anchor, pane];
  const axis = side === "left" || side === "right" ? "row" : "column";
  return replacing(layout, anchor, {
    id: randomUUID(),
    axis,
    ratio: ratioFor(isFirst, share),
    first,
    second,
  }) as Layout;
}

/** With no replacement, the pane's neighbour takes its room. */
export function replacing(layout: Layout, pane: string, replacement: Layout | undefined): Layout | undefined {
  if (typeof layout === "string") return layout === pane ? replacement : layout;
  const [first, second] = [replacing(layout.first, pane, replacement), replacing(layout.second, pane, replacement)];
  return first && second ? { ...layout, first, second } : (first ?? second);
}
