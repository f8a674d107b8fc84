// What the keeper needs to start, watch and end programs. The names follow wezterm's portable-pty.
import type { Readable } from "node:stream";
import type { Activity, Exit, KeeperStatus, Launch, Size } from "../../protocol/keeper.js";

export interface KeeperPlatform {
  /** Takes a lock that holds until this process ends. Returns false if another process has it. */
  tryLock(path: string): boolean;
  /** Frees one of termcue's own processes from the limits and priority of its first caller, as far as it can. */
  liftRestrictions(pid: number): void;
  /** Lets a process that waits for this processor core have it first. */
  yieldCore(): void;
  /** Call it once. `onOrphanExit` is a hint that a process which some program left behind has ended. */
  openPtySystem(onOrphanExit: () => void): PtySystem;
}

export interface PtySystem {
  /** The tier and its reason are only for people to read. Code asks for a capability instead. */
  readonly tier: KeeperStatus["tier"];
  readonly tierReason: string;
  /** Starts a program on a new terminal, or on a pipe if the launch has no size. It rejects with a `TermcueError`. */
  spawn(launch: Launch): Promise<Child>;
}

/** A program that has started. */
export interface Child {
  readonly pid: number;
  /** Says which of its caller's limits, priorities or groups it could not be given, and the remedy. */
  readonly notInherited: string | undefined;
  /** Resolves when the program itself ends. Its other processes may run on, and still write output. */
  readonly exited: Promise<Exit>;
  /** It is absent for a program on a pipe, which takes no input. */
  readonly pty: MasterPty | undefined;
  readonly processes: ProcessTree;
  /**
   * Returns the output as a stream, which reads into `buffer` and calls `onRead` in place of emitting data. Call it
   * once. Destroying the stream hangs up on the program.
   */
  openOutput(buffer: Buffer, onRead: (length: number) => void): Readable;
  /** Reads output ahead of that stream, without blocking. Returns the length, which is 0 or less if there is none. */
  readOutput(into: Buffer): number;
  /** Frees all but the output stream, once no process is left. The tree is empty from then on. */
  release(): void;
}

/** The keeper's side of a terminal. No method blocks. */
export interface MasterPty {
  /** The longest line that the terminal takes in line mode, without its line end. It drops the rest. */
  readonly maxLineBytes: number;
  /** Returns how many bytes the terminal took, or -1 if it is full. */
  write(data: Buffer): number;
  resize(size: Size): void;
  lineDiscipline(): LineDiscipline;
  hasUnreadInput(): boolean;
  discardUnreadInput(): void;
}

export interface LineDiscipline {
  /** The terminal is in line mode: it hands the program whole lines. */
  canonical: boolean;
  echo: boolean;
  /** Keys such as Ctrl-C send signals. */
  signals: boolean;
  /** A read gives up after this long. */
  readTimeoutMs?: number;
}

/** A program and all that it has started, including processes that have detached. */
export interface ProcessTree {
  /** `activity` can tell whether a process is runnable. If not, only the slower `list` can. */
  readonly activitySeesRunnable: boolean;
  /** Says why the last listing may lack some processes, if it may. */
  readonly listingFault: string | undefined;
  /** Returns the terminal's foreground process group, or the program's own group where there is no terminal. */
  foregroundGroup(): number;
  /** Tells what that group is doing. Every turn calls it several times, so it must take well under a millisecond. */
  activity(group: number): Activity;
  /** Lists the living processes, parents first. */
  list(): Promise<ProcessInfo[]>;
  /** Lists them too, and remembers each, so that it is still found after it has lost every other link to the tree. */
  track(): Promise<ProcessInfo[]>;
  ports(pids: number[]): Promise<TcpPorts>;
  /** Tells whether the system notifies one of these processes of changes to files. It is false where that cannot be seen. */
  watchesFiles(pids: number[]): boolean;
  /** Tells whether the main thread of one of them waits only for time to pass. It is false where that cannot be seen. */
  hasSleeper(pids: number[]): boolean;
  /** A listing may show only main threads. This looks at the others too, where they can be seen. */
  hasRunnableThread(pids: number[]): boolean;
  /** Interrupts the foreground group, as Ctrl-C would. */
  interrupt(): void;
  /** Ends every process, politely and then by force, and returns all those that it found. */
  terminate(options: TerminateOptions): Promise<ProcessInfo[]>;
}

export interface TcpPorts {
  listening: number[];
  /** The ports of this machine to which the processes are connected. */
  connected: number[];
}

export interface TerminateOptions {
  /** The program is known to be an interactive shell. */
  rootIsShell: boolean;
  /** Tells whether some process waits for the terminal and nothing else, as a shell does at its prompt. */
  isAtPrompt(): boolean;
}

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  command: string;
  /** Its start time, which tells it from a later process with the same pid. */
  started: string;
  runnable: boolean;
  cpuMs: number;
  /** It is no longer a descendant of the program, or has left its session. */
  detached: boolean;
  /** Processes cannot be listed, so this entry represents its whole group. */
  wholeGroup?: boolean;
}
