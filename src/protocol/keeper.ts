// What the keeper and the engine say to each other. A running keeper outlives upgrades, so any change here but an
// addition needs a new KEEPER_PROTOCOL. `stop` never changes, so that a newer termcue can end an older keeper.
import type { Secret } from "./secrets.js";
import type { Killed, ProcessName } from "./types.js";

export interface Launch {
  id: string;
  file: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
  umask: number;
  /** Absent for a pipe. */
  size?: Size;
  secrets: Secret[];
  /** The process whose resource limits, priority, processors and groups the program should have. */
  callerPid: number;
}

export interface Size {
  cols: number;
  rows: number;
}

/** Each part is written once the program has read the one before. */
export interface InputPart {
  text: string;
  /** The text holds one byte a character, as old mouse reports do. */
  binary?: boolean;
  /** The least time since the previous write was read. */
  gapMs?: number;
  /** It answers a password prompt, and is refused if the terminal would echo it. */
  secret?: boolean;
}

export interface Write {
  parts: InputPart[];
  /** Comes back with the input's event. */
  tag: unknown;
  until: "echo" | "probe";
  /** Those that the input itself gives away. They are masked from now on, starting with its echo. */
  secrets?: Secret[];
}

export interface Exit {
  /** 128 plus the number of the signal, when one ended the program. Null when nobody saw it end. */
  exitCode: number | null;
  signal: string | null;
}

/** Everything that happens to a program, in order. An engine that replays these reaches the same state. */
export type ProgramEvent =
  /** Only if there is something to say. */
  | { kind: "started"; notInherited: string }
  | { kind: "output"; masked: number; logFailed: boolean }
  | { kind: "input"; tag: unknown; echo: boolean; canonical: boolean }
  | { kind: "resize"; size: Size }
  | { kind: "exit"; exit: Exit; leftovers: ProcessName[] }
  /** After the exit, once nothing holds the output open. */
  | { kind: "closed" };

export type StampedEvent = ProgramEvent & { id: string; seq: number; at: number };

/** What the processes in the terminal's foreground are doing. */
export interface Activity {
  /**
   * alone: a main thread sleeps on the terminal and nothing else. shared: the terminal is watched along with other
   * things, or by a helper thread. unknown: some process cannot be inspected. no: nobody reads.
   */
  reading: "alone" | "shared" | "unknown" | "no";
  /** How long the lone reader is prepared to wait, if not for ever. */
  timeoutMs?: number;
  /** Some process sleeps on descriptors other than the terminal. */
  polling: boolean;
  runnable: boolean;
}

/** True of a terminal when all output before this answer had been sent. */
export interface ProbeResult extends Activity {
  /** Some input has not been read yet. */
  pending: boolean;
  canonical: boolean;
  echo: boolean;
  /** The program that termcue started is in the foreground, not one of its jobs. */
  rootInForeground: boolean;
  /** The program's last event at the time. Absent where it is plainly busy. */
  seq?: number;
}

export interface ProcessStats {
  ports: number[];
  /** Those of the job that a shell has in the foreground. */
  jobPorts: number[];
  foreground?: string;
  /** Processor time that the terminal's processes have used so far. */
  cpuMs: number;
  runnable: boolean;
  /** Those of `ports` to which the terminal's own processes are connected. An older keeper leaves this out. */
  selfConnected?: number[];
  /** An older keeper leaves this out. */
  work?: Work;
}

/** What all of a terminal's processes are doing, whether in the foreground or not, or all of a shell's job. */
export interface Work {
  pids: number[];
  cpuMs: number;
  runnable: boolean;
  /** Only a thorough look tells. */
  watchesFiles?: boolean;
  /** It watches files, and some main thread waits only for time to pass. */
  sleeps?: boolean;
}

export interface StatsQuery {
  /** `work` is about the job that a shell has in the foreground. */
  jobOnly?: boolean;
  /** Looks at every thread, and for watches on files. */
  thorough?: boolean;
}

/** A program as a new engine first hears of it. The checkpoint is the body; the events since then follow. */
export interface HeldProgram {
  id: string;
  pid: number;
  metadata: unknown;
}

export interface KeeperStatus {
  pid: number;
  version: string;
  tier: "kernel" | "portable";
  tierReason: string;
}

/** What a caller's environment says of where it runs. It can only narrow what the caller may do. */
export interface Marks {
  terminal?: string;
  /** The path of its origin's credential. */
  origin?: string;
}

/** The engine's requests and notices, as [parameters, result]. */
export interface KeeperMethods {
  /** `kept` is what earlier engines gave it to keep. */
  attach: [object, KeeperStatus & { kept: Record<string, unknown> }];
  ready: [object, undefined];
  spawn: [Launch & { metadata: unknown }, { pid: number }];
  /** It gives a quick program a moment to echo, or to answer and be probed: a whole turn in one request. */
  write: [{ id: string } & Write, ProbeResult | undefined];
  /** The emulator's reply to the queries in event `seq`. Dropped if an earlier engine gave it. */
  answer: [{ id: string; seq: number; text: string }, undefined];
  /** Drops what agents sent and the terminal has not taken yet, and gives its size in bytes. */
  dropInput: [{ id: string }, number];
  resize: [{ id: string; size: Size }, undefined];
  /** `thorough` asks for `runnable` even where that is slow to learn. */
  probe: [{ id: string; thorough: boolean }, ProbeResult];
  stats: [{ id: string } & StatsQuery, ProcessStats];
  /** Sends SIGINT to the foreground process group. */
  interrupt: [{ id: string }, undefined];
  /** Ends every process of the terminal, and names those that had detached. */
  kill: [{ id: string; shell: boolean }, Omit<Killed, "name">];
  /** Stops or resumes reading the program's output, while the engine is behind with it. */
  pause: [{ id: string; paused: boolean }, undefined];
  forget: [{ id: string }, undefined];
  trimLog: [{ id: string; keepBytes: number }, undefined];
  metadata: [{ id: string; metadata: unknown }, undefined];
  checkpoint: [{ id: string; seq: number }, undefined];
  /** Holds a value for later engines, or forgets it. */
  keep: [{ key: string; value?: unknown }, undefined];
  idle: [object, undefined];
  /** Makes the state folder again, with the keeper's files in it, after some of it was deleted. */
  restoreFolder: [object, undefined];
}

/** What the keeper asks and tells the engine, beside events. */
export interface EngineMethods {
  /** Fails if this caller may not stop termcue. */
  mayStop: [{ pid: number; marks?: Marks }, undefined];
  /** The programs are about to be ended. `asked`: by `termcue stop`, and not for want of work. */
  stopping: [{ asked: boolean }, undefined];
  /** Some of the state folder was deleted. The keeper has made its own part again. */
  restoreFolder: [object, undefined];
}

/** How to run an engine. */
export interface EngineBuild {
  node: string;
  script: string;
  version: string;
}

/** What a client may ask of the keeper itself. */
export interface KeeperControl {
  /** Answers once an engine serves: this one, unless one as new runs already. */
  start: [EngineBuild, undefined];
  stop: [{ force: boolean; marks?: Marks }, { ended: number }];
}

export type Handlers<Methods extends Record<keyof Methods, [unknown, unknown]>, Extra extends unknown[] = []> = {
  [M in keyof Methods]: (params: Methods[M][0], ...extra: Extra) => Methods[M][1] | Promise<Methods[M][1]>;
};
