// What `termcue terminal` takes and prints.
import { type ErrorCode, TermcueError } from "./errors.js";
import { KiB } from "./limits.js";
import type { Cue } from "./types.js";

/** Names the file that holds an origin's credential. */
export const ORIGIN_VARIABLE = "TERMCUE_ORIGIN";

export const POLICIES = ["keep", "close-on-success"] as const;
export type Policy = (typeof POLICIES)[number];

/** Each with its name in termcue's other calls. */
export const TASK_KEYS = {
  enter: "Enter",
  tab: "Tab",
  escape: "Escape",
  "arrow-up": "Up",
  "arrow-down": "Down",
  "arrow-left": "Left",
  "arrow-right": "Right",
  backspace: "Backspace",
  delete: "Delete",
  "ctrl-c": "Ctrl+C",
  "ctrl-d": "Ctrl+D",
};

/** Stated for users in docs/tasks.md. The counts are for each origin. */
export const TASK_LIMITS = {
  ratio: { minimum: 0.1, maximum: 0.9 },
  waitMs: { minimum: 100, maximum: 30_000 },
  textBytes: 4 * KiB,
  snapshotBytes: 64 * KiB,
  arguments: 256,
  argumentBytes: 4 * KiB,
  allArgumentsBytes: 32 * KiB,
  pending: 32,
  live: 64,
  retained: 32,
  replays: 10_000,
  /** How long a person has to confirm a close. Hosts give up on a command after two minutes or so. */
  confirmMs: 60_000,
};

export type TaskState =
  "creating" | "running" | "waiting-for-user" | "succeeded" | "failed" | "finished-unknown" | "cancelled";

export type Owner = "agent" | "user" | "finished";

export interface Task {
  taskID: string;
  paneID: string;
  tabID: string;
  workspaceID: string;
  policy: Policy;
  revision: number;
  state: TaskState;
  owner: Owner;
  exitCode: number | null;
  /** Null while the program is busy. */
  cue: Cue | null;
}

export interface TaskWorkspace {
  workspaceID: string;
  name: string;
  originPaneID: string;
  activeTabID: string;
  tabCount: number;
  paneCount: number;
}

export interface Snapshot {
  task: Task;
  text: string;
  isTruncated: boolean;
}

export type TaskResponse =
  | { response: "list"; tasks: Task[]; workspace: TaskWorkspace }
  | { response: "task"; task: Task }
  | { response: "snapshot"; snapshot: Snapshot }
  | { response: "acknowledged"; taskID: string; revision: number }
  | { response: "error"; error: { code: ErrorCode; message: string } };

export function noOrigin(): TermcueError {
  const remedy = "Ask the person to start the agent with `termcue agent -- COMMAND`, or use termcue's other verbs.";
  return new TermcueError("invalidSession", `This process does not belong to a registered agent. ${remedy}`);
}

export function staleOrigin(): TermcueError {
  const cause = "This agent's registration has ended, or its credential was replaced.";
  return new TermcueError(
    "staleSession",
    `${cause} Stop, and ask the person to start it again with \`termcue agent\`.`,
  );
}
