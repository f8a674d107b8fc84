// Moving a pane by dragging it: to another pane's edge, or to its workspace's list for a tab of its own.
import { type DragEvent, type HTMLAttributes, type ReactNode, useState } from "react";
import type { Side, Workspace } from "../../protocol/workspace.js";
import { findPane, type PaneInfo } from "../../viewer/panes.js";
import { movePane } from "../actions.js";
import { page, update, usePage } from "../state.js";

export function dragsPane({ id }: PaneInfo): HTMLAttributes<HTMLElement> {
  return {
    draggable: true,
    onDragStart({ dataTransfer }) {
      // Firefox starts no drag without data.
      dataTransfer.setData("application/x-termcue-pane", id);
      update({ dragging: id });
    },
    onDragEnd: () => update({ dragging: undefined }),
  };
}

/** The pane that is being dragged, if it may go to this workspace. */
function draggedIn(workspace: Workspace): PaneInfo | undefined {
  const pane = findPane(page().snapshot, page().dragging);
  return pane?.workspace.id === workspace.id ? pane : undefined;
}

export function takesPaneAsTab(workspace: Workspace): HTMLAttributes<HTMLElement> {
  return {
    onDragOver: (event) => draggedIn(workspace) && event.preventDefault(),
    onDrop() {
      const pane = draggedIn(workspace);
      if (pane && pane.tab.layout !== pane.id) void movePane(pane, {});
    },
  };
}

function nearestSide({ currentTarget, clientX, clientY }: DragEvent): Side {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  if (Math.abs(x) > Math.abs(y)) return x < 0 ? "left" : "right";
  return y < 0 ? "up" : "down";
}

export function DropZone({ pane }: { pane: PaneInfo }): ReactNode {
  const [side, setSide] = useState<Side>();
  const dragged = usePage((state) => state.dragging) !== pane.id && draggedIn(pane.workspace);
  if (!dragged) return null;
  return (
    <div
      className="drop-zone"
      aria-hidden
      data-side={side}
      onDragOver={(event) => {
        event.preventDefault();
        setSide(nearestSide(event));
      }}
      onDragLeave={() => setSide(undefined)}
      onDrop={(event) => {
        setSide(undefined);
        void movePane(dragged, { beside: pane.id, side: nearestSide(event) });
      }}
    />
  );
}
