// The values that callers receive.

export type Cue = "input" | "secret" | "done" | "exit" | "match" | "listening" | "settled" | "user" | "timeout";

/** How termcue knows a cue. "screen" is a guess. */
export type Evidence = "kernel" | "shell" | "screen";

export interface Reply {
  name: string;
  cue: Cue;
  evidence?: Evidence;
  /** Plain text since this owner's last reply, without the echo of what was typed or the prompt that ends it. */
  output: string;
  /** Only while a full-screen program is showing. */
  screen?: string;
  /** Rows of `screen` that stand out, such as a menu's choice, counted from 0. */
  highlighted?: number[];
  /** Where the cursor is on `screen`, if it shows. */
  cursor?: Cell;
  /** Dim text after the cursor on `screen` that the program offers and nobody typed. */
  suggestion?: string;
  /** The text of the rows that stand out, when a program that is not full-screen waits for input. */
  selected?: string[];
  /** The line of the plain log where `output` begins, counted from 1. */
  firstLine: number;
  /** What was cut to fit `maxTokens`: the middle of `output`, or a watcher's older rounds. */
  omitted?: { lines: number; bytes: number };
  /** The lines of the plain log that `output` leaves out or shortens, in order. */
  gaps?: LineRange[];
  /** `output` is a digest: chosen lines of the log, with a mark for each gap. */
  digested?: boolean;
  /** If a digest was allowed and `output` was cut all the same: how many lines in the cut show signs of trouble. */
  troubleOmitted?: number;
  /** The path of the plain log. */
  log: string;
  prompt?: string;
  match?: string;
  /** Absent after `exit` only when the status is unknown. */
  exitCode?: number;
  signal?: string;
  cwd?: string;
  ports?: number[];
  /** In a termcue shell: the command that the cue is about, as `commands()` numbers it. */
  commandNumber?: number;
  /** Who sent that command, if the caller did not: another owner, or "a person". */
  sentBy?: string;
  /** `output` begins with that of this many earlier commands, which the caller had not seen. */
  earlierCommands?: number;
  /** This many commands have started since. `output` stops before them, and the next reply has theirs. */
  laterCommands?: number;
  /** Whether the call's condition held. Absent when it had none. */
  met?: boolean;
  /** After `timeout`: what the program is doing. */
  doing?: Doing;
  /** After `exit`: the processes that the program left running. */
  leftovers?: ProcessName[];
  /** A person has control, so input is refused until they hand back. */
  personInControl?: boolean;
  /** How many bytes of input the program had not taken when a person took control. They were dropped. */
  undelivered?: number;
  /** After `ask`, when nobody is watching: the command to pass on to the person. */
  attach?: string;
  /** How many secret values were replaced with asterisks since the last reply, or else show so on `screen`. */
  masked?: number;
  /** Why the logs lack some output, if they do. */
  logIncomplete?: string;
  /** In a program's first reply: which of its caller's limits, priority, processors or groups it lacks, and the remedy. */
  notInherited?: string;
  revision: number;
  elapsedMs: number;
}

/** Counted from 1, with both ends. */
export interface LineRange {
  from: number;
  to: number;
}

/** Some of a log's text, and what was left out of it. */
export type Excerpt = Pick<Reply, "output" | "omitted" | "gaps" | "digested" | "troubleOmitted">;

export type LogText = Excerpt & Pick<Reply, "masked" | "log">;

/** The newest output of a call that is still waiting. It moves no cursor. */
export interface PartialReply {
  name: string;
  output: string;
}

export interface Doing {
  foreground?: string;
  /** The share of one core in the last moments of the wait. */
  cpuPercent: number;
  quietMs: number;
  /** termcue cannot tell whether the program waits for input. */
  mayBeWaiting: boolean;
  /** It is a watcher or a server, and has nothing to do. */
  idle?: boolean;
}

export interface ProcessName {
  pid: number;
  command: string;
}

/** Counted from 0. */
export interface Cell {
  row: number;
  col: number;
}

export interface ScreenView {
  /** The rendered rows, without trailing blanks. */
  screen: string;
  highlighted: number[];
  cursor?: Cell;
  /** Dim text after the cursor that the program offers and nobody typed. */
  suggestion?: string;
  /** How many secrets it shows as asterisks. */
  masked?: number;
  cols: number;
  rows: number;
  /** The path of the plain log. */
  log: string;
  revision: number;
}

export type TerminalStatus = "running" | "exited";

export interface Logs {
  plain: string;
  raw: string;
}

export interface TerminalInfo {
  name: string;
  paneId: string;
  pid: number;
  command: string;
  cwd: string;
  status: TerminalStatus;
  /** As a shell reports it. Null while running, and when the end was not seen. */
  exitCode: number | null;
  signal: string | null;
  cols: number;
  rows: number;
  createdAt: number;
  lastOutputAt: number;
  owner: string;
  space: string;
  logs: Logs;
}

/** One command line that a termcue shell took. */
export interface CommandInfo {
  /** Counted from 1. */
  number: number;
  /** As the plain log has it, so secrets are masked and text that was not echoed is absent. A long one is cut. */
  command: string;
  owner: string;
  /** A person typed it. */
  byPerson: boolean;
  /** Null while it runs, and when the end was not seen. If the shell ended with it, the shell's. */
  exitCode: number | null;
  /** The signal that ended the shell while it ran. */
  signal: string | null;
  /** The directory in which it started. */
  cwd: string;
  /** The shell's directory afterwards. Null while it runs. */
  endCwd: string | null;
  startedAt: number;
  /** Null while it runs. */
  endedAt: number | null;
  /** The lines of the plain log that hold its output, counted from 1. With no output, `lastLine` is the lesser. */
  firstLine: number;
  lastLine: number;
}

export type CommandOutput = CommandInfo & LogText;

export interface Killed {
  name: string;
  /** Processes that had left the terminal's process tree or session, and were ended too. */
  detached: ProcessName[];
  /** What termcue could not check or could not end, and why. Absent when all of its processes are known to be gone. */
  warning?: string;
}

export interface LogLine {
  /** Counted from 1, as in the plain log's file. */
  number: number;
  text: string;
  /** It is only near a match. */
  context?: boolean;
  /** Its length in characters, if `text` is only a part of it. */
  fullLength?: number;
}

export interface LogLines {
  lines: LogLine[];
  /** The matching rows of a full-screen program's screen, which the log does not have. They count from 1. */
  screenRows?: LogLine[];
  /** How many further lines were selected but did not fit. With `tail`, they are the earlier ones. */
  more: number;
  /** How many secrets are asterisks: in these lines, or with a pattern in the whole log. */
  masked?: number;
  log: string;
}

export interface Exported {
  name: string;
  /** The cast's absolute path. */
  file: string;
  durationMs: number;
  /** Output that the log no longer has. The cast marks the place. */
  missingBytes: number;
  /** False if the log no longer has the times of some output, which then plays all at once. */
  timingComplete: boolean;
}

export interface Status {
  version: string;
  keeperVersion: string;
  keeperPid: number;
  enginePid: number;
  stateDir: string;
  tier: "kernel" | "portable";
  tierReason: string;
  running: number;
  ended: number;
}
