import type { Activity } from "../../protocol/keeper.js";
import type { ProcessInfo, ProcessTree, PtySystem } from "../types/keeper.js";

/** Every process of a terminal inherits this variable, which tells whose it is after it has detached. */
export const TERMINAL_VARIABLE = "TERMCUE_TERMINAL";

/** What an inspector can recognize a tree's processes by. */
export interface TreeIdentity {
  /** The id of the terminal. */
  readonly id: string;
  /** The program that termcue started. Once it has ended, this number may belong to an unrelated process. */
  readonly rootPid: number;
  readonly rootAlive: boolean;
  /** The pid of the session's leader, which is the program on a pipe and the launcher's shell on a terminal. */
  readonly session: number;
  /** The path of the terminal, or the link text of the pipe. It is empty once the output has closed. */
  readonly device: string;
  /** The start time of each process that was seen in the tree before, by pid. */
  readonly known: ReadonlyMap<number, string>;
  foregroundGroup(): number;
}

/** A way to look at processes. Each tier is one of these, and `ProcessTree` documents the members. */
export interface ProcessInspector
  extends Pick<PtySystem, "tier" | "tierReason">,
    Pick<ProcessTree, "ports" | "watchesFiles" | "hasSleeper" | "hasRunnableThread"> {
  readonly activitySeesRunnable: boolean;
  readonly listingFault?: string;
  activity(tree: TreeIdentity, group: number): Activity;
  list(tree: TreeIdentity): Promise<ProcessInfo[]>;
}
