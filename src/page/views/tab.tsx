// A tab's panes in their splits.
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Group, Panel, Separator, useGroupRef } from "react-resizable-panels";
import { type Layout, panesOf, type Split } from "../../protocol/workspace.js";
import { type Seat, seatsOf } from "../../viewer/seats.js";
import { setRatio } from "../actions.js";
import { usePage } from "../state.js";
import { PaneView } from "./pane.js";

/**
 * Each pane is drawn into an element of its own, which the layout only places. Were it the layout's child, a split
 * by an agent would make it anew, and take the keyboard from a person who types in it.
 */
interface Home {
  element: HTMLElement;
  /** What had the keyboard when the element was last taken out of the page. */
  focused?: HTMLElement | null;
}

export function TabView({ seat }: { seat: Seat }): ReactNode {
  const seats = seatsOf(usePage((state) => state.desk));
  const layout = usePage((state) => state.narrow) ? seat.id : seat.tab.layout;
  const [homes] = useState(() => new Map<string, Home>());
  const shown = panesOf(layout);
  for (const id of homes.keys()) if (!shown.includes(id)) homes.delete(id);
  for (const id of shown) if (!homes.has(id)) homes.set(id, { element: document.createElement("div") });
  return (
    <>
      <LayoutView layout={layout} homes={homes} />
      {seats.flatMap((each) => {
        const home = homes.get(each.id);
        return home ? createPortal(<PaneView seat={each} />, home.element, each.id) : [];
      })}
    </>
  );
}

function LayoutView({ layout, homes }: { layout: Layout; homes: Map<string, Home> }): ReactNode {
  if (typeof layout === "string") return <Slot key={layout} home={homes.get(layout) as Home} />;
  return <SplitView key={layout.id} split={layout} homes={homes} />;
}

function Slot({ home }: { home: Home }): ReactNode {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    slot.current?.replaceChildren(home.element);
    home.focused?.focus({ preventScroll: true });
    return () => {
      home.focused = home.element.querySelector<HTMLElement>(":focus");
    };
  }, [home]);
  return <div className="slot" ref={slot} />;
}

function SplitView({ split, homes }: { split: Split; homes: Map<string, Home> }): ReactNode {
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
        <LayoutView layout={split.first} homes={homes} />
      </Panel>
      <Separator className="divider" aria-label="Resize the split" disableDoubleClick />
      <Panel id={second} minSize="10%">
        <LayoutView layout={split.second} homes={homes} />
      </Panel>
    </Group>
  );
}
