// The options and results of the library's calls.

/** Literal text, or a regular expression. */
export type ExpectPattern = string | RegExp;

export interface ConnectOptions {
  /** Default: `TERMCUE_HOME`, or else `termcue` in the XDG state folder. */
  stateDir?: string;
  /** A tag that outlives this process. Default: `pid@host`, whose terminals count as abandoned once it ends. */
  owner?: string;
  /** The default directory of programs, and the one that decides the space. */
  cwd?: string;
  /** The scope of names. Default: the git worktree that holds `cwd`, or else `cwd`. */
  space?: string;
  /**
   * A command that reaches another machine, such as `ssh host`: shell text, or the literal arguments. The terminals,
   * `cwd` and the state folder are then that machine's. Default, unless `stateDir` is given: `TERMCUE_VIA`.
   */
  via?: string | string[];
}

export interface TerminalOpenOptions {
  cwd?: string;
  /** Added to this process's environment, or with `via` to the other machine's. */
  env?: Record<string, string>;
  cols?: number;
  rows?: number;
  /** The shell that runs the command, or that the terminal is. Default: bash. */
  shell?: string;
  /** False shows secrets, and does not replace them with asterisks. */
  mask?: boolean;
}

export interface TerminalWaitOptions {
  /** Default: 30 seconds. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface TerminalIdleOptions extends TerminalWaitOptions {
  /** Default: 500. */
  quietMs?: number;
}

export interface ReplyOptions extends TerminalWaitOptions {
  /** Return when this shows in new output. A new prompt or an exit still ends the wait. */
  until?: ExpectPattern;
  /** Return when the program has printed something new and gone idle, whether or not it is known to watch files. */
  settled?: boolean;
  /** Return when this has left the screen. */
  gone?: ExpectPattern;
  /** Longer output keeps its head and tail. Default: 5,000, at four characters a token. */
  maxTokens?: number;
  /** Longer output becomes a digest instead: its trouble and its odd lines. A build's routine lines go in any case. */
  digest?: boolean;
}

export interface SendOptions extends ReplyOptions {
  /** False leaves out the Enter. */
  enter?: boolean;
}

/** Visible text, or a cell counted from 0. With text, a row or a column chooses among the places that show it. */
export type ClickTarget = string | { row: number; col: number } | { text: string; row?: number; col?: number };

export interface ClickOptions extends ReplyOptions {
  /** Default: left. */
  button?: "left" | "middle" | "right";
  /** 2 is a double click. */
  count?: number;
}

export interface ScrollOptions extends ReplyOptions {
  /** Where the pointer is. Default: the middle of the screen. */
  at?: ClickTarget;
  /** Notches of the wheel. Default: 1. */
  count?: number;
}

export interface RunOptions extends TerminalOpenOptions, ReplyOptions {
  /** Run on a pipe, with no terminal and no input. */
  pipe?: boolean;
  name?: string;
}

export interface ExpectResult {
  /** The position in the list of the pattern that matched earliest in the output. */
  index: number;
  pattern: ExpectPattern;
  match: string;
  screen: string;
}

export interface SearchOptions {
  pattern?: ExpectPattern;
  /** The first and last line, counted from 1. */
  from?: number;
  to?: number;
  /** Only in the output of the shell's command with this number. */
  command?: number;
  /** Also this many lines before and after each match. */
  context?: number;
  /** Only the last this many lines, or matches. */
  tail?: number;
  maxTokens?: number;
}
