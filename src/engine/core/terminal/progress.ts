import type { Exit } from "../../../protocol/keeper.js";
import type { ProcessName } from "../../../protocol/types.js";

/** The counts and the outcome that the program's events add up to. */
export interface Progress {
  seq: number;
  revision: number;
  lastOutputAt: number;
  masked: number;
  rawLogFailed: boolean;
  rawBytes: number;
  inputs: number;
  /** The keys of the last calls that typed, so that a retry does not type again. */
  inputKeys: string[];
  exit?: Exit;
  leftovers?: ProcessName[];
  notInherited?: string;
  closed: boolean;
}
