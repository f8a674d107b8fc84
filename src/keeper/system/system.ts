import type { Activity } from "../../protocol/keeper.js";

/** Every process of a terminal inherits this variable, which tells whose it is after it has detached. */
export const MARKER = "TERMCUE_TERMINAL";

export interface Family {
  id: string;
  /** The program that termcue started. Once it has ended, this number may belong to a stranger. */
  rootPid: number;
  rootAlive: boolean;
  /** The pid of its session's leader: the program's own on a pipe, and on a terminal that of a shell of the keeper's. */
  session: number;
  foregroundGroup(): number;
  /** The path of its terminal device, or the link text of its pipe. */
  device: string;
  /** Processes that were seen in it before, by pid, with their start. */
  known: Map<number, string>;
}

export interface Process {
  pid: number;
  parent: number;
  group: number;
  command: string;
  /** Tells this process from a later one with the same pid. */
  started: string;
  runnable: boolean;
  cpuMs: number;
  /** It has left the root's tree or session. */
  detached: boolean;
  /** Processes cannot be listed, so this stands for all those of its group. */
  wholeGroup?: boolean;
}

/** All that differs between systems. */
export interface System {
  readonly tier: "kernel" | "portable";
  readonly reason: string;
  /** Why the last listing of processes may lack some, if it may. */
  readonly listingFault?: string;
  /** What the foreground group does. Quick, so it may leave `runnable` false where `reading` is unknown. */
  activity(family: Family, group: number): Activity;
  processes(family: Family): Promise<Process[]>;
  listeningPorts(pids: number[]): Promise<number[]>;
}
