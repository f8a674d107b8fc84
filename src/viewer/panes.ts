import type { Summary } from "../protocol/viewing.js";
import {
  type OriginSummary,
  type Pane,
  panesOf,
  type Tab,
  type Workspace,
  type WorkspaceSnapshot,
} from "../protocol/workspace.js";

/** A pane, with where it is and what is in it. */
export interface PaneInfo extends Pick<Pane, "id" | "task" | "released"> {
  workspace: Workspace;
  tab: Tab;
  /** The tab's number in its workspace, from 1. */
  number: number;
  terminal?: Summary;
  origin?: OriginSummary;
}

const cache = new WeakMap<WorkspaceSnapshot, PaneInfo[]>();

/** All panes, in the order of their workspaces and tabs. */
export function listPanes(snapshot: WorkspaceSnapshot): PaneInfo[] {
  const panes = cache.get(snapshot) ?? resolvePanes(snapshot);
  cache.set(snapshot, panes);
  return panes;
}

function resolvePanes(snapshot: WorkspaceSnapshot): PaneInfo[] {
  const terminals = new Map(snapshot.terminals.map((each) => [each.terminalId, each]));
  const pane = (id: string, tab: Tab, number: number, workspace: Workspace): PaneInfo => {
    const { task, released, terminal = "", origin } = snapshot.panes[id] ?? {};
    const agent = snapshot.origins.find((each) => each.id === origin);
    return { id, tab, number, workspace, task, released, terminal: terminals.get(terminal), origin: agent };
  };
  return snapshot.workspaces.flatMap((workspace) =>
    workspace.tabs.flatMap((tab, index) => panesOf(tab.layout).map((id) => pane(id, tab, index + 1, workspace))),
  );
}

export const findPane = (snapshot: WorkspaceSnapshot, paneId: string | undefined): PaneInfo | undefined =>
  listPanes(snapshot).find(({ id }) => id === paneId);

export const refOf = ({ name, terminalId }: Pick<Summary, "name" | "terminalId">): { name: string; id: string } => ({
  name,
  id: terminalId,
});

/** Enough of a pane to tell whose terminal it holds. Without the layout, the terminal is all that is known. */
export type PaneContent = Pick<PaneInfo, "terminal" | "released">;

export const needsPerson = (pane: PaneContent): boolean =>
  isShared(pane) && (pane.terminal?.state === "asked" || pane.terminal?.state === "secret");

/** A shell stays the person's while an agent that they started in it runs. */
export const isOwnShell = ({ terminal }: PaneContent): boolean => terminal?.personal === true && !terminal.agent;

/** Whether control can pass between the person and an agent. */
export const isShared = ({ terminal, released }: PaneContent): boolean =>
  terminal !== undefined && takesInput(terminal) && !terminal.personal && !released;

export const takesInput = ({ status, pipe }: Summary): boolean => status === "running" && !pipe;

/** The person has control, or has been handed it, and can give it back. */
export const isHeld = ({ state }: Summary): boolean => state === "person" || state === "asked";

/** What is known of a terminal that was removed. */
export const asEnded = (terminal: Summary): Summary => ({
  ...terminal,
  status: "exited",
  state: "exited",
  ports: [],
  message: undefined,
});
