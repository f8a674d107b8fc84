// Where terminals are placed, and which agents work there. The page and the hub are shown the same.
import type { Owner, Policy, TaskState } from "./tasks.js";
import type { Summary } from "./viewing.js";

export const SIDES = ["left", "right", "up", "down"] as const;
export type Side = (typeof SIDES)[number];

/** A pane's id, or two layouts that share the room. */
export type Layout = string | Split;

export interface Split {
  id: string;
  /** row: side by side. column: one above the other. */
  axis: "row" | "column";
  /** The share of `first`, from 0.1 to 0.9. */
  ratio: number;
  first: Layout;
  second: Layout;
}

export interface Tab {
  id: string;
  /** Only if a person has named it. */
  title?: string;
  layout: Layout;
  activePane: string;
}

/** There is one for each space that has a pane. */
export interface Workspace {
  id: string;
  name: string;
  space: string;
  tabs: Tab[];
  activeTab: string;
}

/** With no terminal, it stands for an origin that runs outside termcue, or it is dormant. */
export interface Pane {
  id: string;
  /** The `terminalId` of its terminal's summary. */
  terminal?: string;
  /** The origin that runs in it. */
  origin?: string;
  /** `origin` is the name of the one that made it. */
  task?: { origin: string; policy: Policy; state: TaskState; controller: Owner };
  /** It held a task whose grant has ended, and which no agent controls any more. */
  released?: boolean;
  /** It is left from before termcue stopped, and gets a fresh shell when a person comes. */
  dormant?: boolean;
}

/** unasked: it has made no request yet. */
export type Grant = "unasked" | "asking" | "granted" | "denied" | "revoked";

/** A registered agent. */
export interface OriginSummary {
  id: string;
  /** Its command, or its host and session. Untrusted. */
  name: string;
  cwd: string;
  pid: number;
  pane: string;
  grant: Grant;
  /** `--allow` gave the grant. */
  unattended: boolean;
  liveTasks: number;
}

/** What only a person may answer. */
export interface ApprovalRequest {
  id: string;
  /** permission: may this origin run tasks? close: may it close this task, which still runs? */
  kind: "permission" | "close";
  origin: string;
  /** The origin's pane, or the task's. */
  pane: string;
  /** Both name the origin, and so are untrusted. */
  title: string;
  details: string[];
}

/** All that a viewer is shown, apart from screens. Without `layout` in the request, only `terminals` is filled in. */
export interface WorkspaceSnapshot {
  /** Pass it as `after` to wait for the next change. */
  stamp: string;
  terminals: Summary[];
  workspaces: Workspace[];
  panes: Record<string, Pane>;
  origins: OriginSummary[];
  /** Oldest first. */
  approvals: ApprovalRequest[];
  /** The pane that was last brought forward. `count` differs each time. */
  focus?: { pane: string; count: number; byAgent: boolean };
  /** Among several machines: those that cannot be seen. One without a message has not answered yet. */
  unavailableHosts?: { machine: string; message?: string }[];
}

/** The ids of a layout's panes, from left to right and top to bottom. */
export function panesOf(layout: Layout): string[] {
  return typeof layout === "string" ? [layout] : [...panesOf(layout.first), ...panesOf(layout.second)];
}
