// What callers are told of several terminals at once. None of it holds a program's text.
import type { Cue, Reply } from "./types.js";

/** A terminal has ended, finished a command, or begun to ask for input. */
export interface TerminalEvent {
  name: string;
  cue: Cue;
  /** With `exit` and `done`, unless the status is unknown. */
  exitCode?: number;
}

/** A wait on several terminals ran out of time. It has taken nothing from any of them. */
export interface NoCue {
  cue: "timeout";
  name?: undefined;
  /** The terminals that it waited on. */
  names: string[];
}

export type AnyReply = Reply | NoCue;

/** How each terminal stood when a wait for all of them ended. */
export interface AllEnded {
  /** In the order in which they were found to have ended. */
  ended: TerminalEvent[];
  /** Those that cannot go on without input or a person, which ends the wait. */
  blocked: TerminalEvent[];
  running: string[];
}

/** @internal */
export interface TerminalCue {
  id: string;
  name: string;
  /** Absent while the terminal is at no cue. `key` tells one cue from the next. */
  at?: { event: TerminalEvent; key: string; reported: boolean };
}
