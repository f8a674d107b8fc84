// A tab's panes in their splits.
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Group, Panel, Separator, useGroupRef } from "react-resizable-panels";
import { type Layout, panesOf, type Split } from "../../protocol/workspace.js";
import { listPanes, type PaneInfo } from "../../viewer/panes.js";
import { setRatio } from "../actions.js";
import { usePage } from "../state.js";
import { PaneView } from "./pane.js";

/**
 * Each pane is drawn into an element of its own, which the layout only places. Were it the layout's child, a split
 * by an agent would make it anew, and take the keyboard from a person who types in it.
 */
interface PaneMount {
  element: HTMLElement;
  /** What had the keyboard when the element was last taken out of the page. */
  focused?: HTMLElement | null;
}

export function TabView({ pane }: { pane: PaneInfo }): ReactNode {
  const panes = listPanes(usePage((state) => state.snapshot));
  const layout = usePage((state) => state.narrow) ? pane.id : pane.tab.layout;
  const [mounts] = useState(() => new Map<string, PaneMount>());
  const shown = panesOf(layout);
  for (const id of mounts.keys()) if (!shown.includes(id)) mounts.delete(id);
  for (const id of shown) if (!mounts.has(id)) mounts.set(id, { element: document.createElement("div") });
  return (
    <>
      <LayoutView layout={layout} mounts={mounts} />
      {panes.flatMap((each) => {
        const mount = mounts.get(each.id);
        return mount ? createPortal(<PaneView pane={each} />, mount.element, each.id) : [];
      })}
    </>
  );
}

function LayoutView({ layout, mounts }: { layout: Layout; mounts: Map<string, PaneMount> }): ReactNode {
  if (typeof layout === "string") return <Slot key={layout} mount={mounts.get(layout) as PaneMount} />;
  return <SplitView key={layout.id} split={layout} mounts={mounts} />;
}

function Slot({ mount }: { mount: PaneMount }): ReactNode {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    slot.current?.replaceChildren(mount.element);
    mount.focused?.focus({ preventScroll: true });
    return () => {
      mount.focused = mount.element.querySelector<HTMLElement>(":focus");
    };
  }, [mount]);
  return <div className="slot" ref={slot} />;
}

function SplitView({ split, mounts }: { split: Split; mounts: Map<string, PaneMount> }): ReactNode {
  const { id, axis, ratio } = split;
  const [first, second] = [`${id}-first`, `${id}-second`];
  const group = useGroupRef();
  const [initial] = useState({ [first]: 100 * ratio, [second]: 100 - 100 * ratio });

  useEffect(() => {
    group.current?.setLayout({ [first]: 100 * ratio, [second]: 100 - 100 * ratio });
  }, [group, first, second, ratio]);

  return (
    <Group
      groupRef={group}
      orientation={axis === "row" ? "horizontal" : "vertical"}
      defaultLayout={initial}
      onLayoutChanged={(shares, { isUserInteraction }) => {
        if (isUserInteraction) setRatio(id, (shares[first] ?? 50) / 100);
      }}
    >
      <Panel id={first} minSize="10%">
        <LayoutView layout={split.first} mounts={mounts} />
      </Panel>
      <Separator className="divider" aria-label="Resize the split" disableDoubleClick />
      <Panel id={second} minSize="10%">
        <LayoutView layout={split.second} mounts={mounts} />
      </Panel>
    </Group>
  );
}
