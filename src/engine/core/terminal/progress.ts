import type { Exit } from "../../../protocol/keeper.js";
import type { ProcessName } from "../../../protocol/types.js";
import type { Position } from "../../../screen/transcript.js";

/** Watchers wait up to about a quarter of a second between noticing a change and working on it. */
export const PAUSE_MS = 400;

/** A silence in the output, which may lie between two of a watcher's rounds. */
export interface Pause {
  /** When it began, by the wall clock. */
  since: number;
  ms: number;
  /** Where the output went on. */
  next: Position;
}

/** The counts and the outcome that the program's events add up to. */
export interface Progress {
  seq: number;
  revision: number;
  lastOutputAt: number;
  /** The last few, oldest first. */
  pauses?: Pause[];
  masked: number;
  rawLogFailed: boolean;
  rawBytes: number;
  inputs: number;
  /** The keys of the last calls that typed, so that a retry does not type again. */
  inputKeys: string[];
  exit?: Exit;
  endedAt?: number;
  leftovers?: ProcessName[];
  notInherited?: string;
  closed: boolean;
}
