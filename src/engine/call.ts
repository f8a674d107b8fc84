import { TermcueError } from "../protocol/errors.js";
import type { ProbeResult } from "../protocol/keeper.js";
import type { Scope } from "../protocol/requests.js";
import type { PartialReply } from "../protocol/types.js";
import type { Peer } from "./origins/standing.js";
import type { Within } from "./terminal/state.js";
import type { Terminal } from "./terminal/terminal.js";

/** Who is on a connection. */
export interface Caller extends Peer {
  owner: string;
  /** The owner is a tag that outlives any process, not `pid@host`. */
  durable: boolean;
  /** Its commands that have no name end when it goes. */
  tied?: boolean;
  /** It says that it is a front end that a person is at, and not an agent. */
  person?: boolean;
  standby?: boolean;
  /** It is on another machine, and `pid` is its bridge's. */
  link?: string;
  /** It said farewell over its link. */
  left?: boolean;
  /** Its link has closed, and it may repeat its calls on another. */
  cutOff?: boolean;
  /** The keys of the answers that it has yet to confirm. */
  unconfirmed: Map<string, Terminal>;
  /** As of its last request. */
  within?: Within;
}

/** One request, with its deadline and its cancellation. */
export interface Call {
  /** The same in every retry. */
  key: string;
  retry: boolean;
  /** The caller will confirm that the answer has arrived. */
  confirms?: boolean;
  caller: Caller;
  scope: Scope;
  timeoutMs: number;
  /** On the clock of `performance.now()`. */
  startedAt: number;
  signal: Cancellation;
  /** What the keeper saw straight after this call's input, which saves its wait the first probe. */
  probed?: { facts: ProbeResult; sent: number; seq: number };
  /** Throws if the call's input may not be written. It runs at the last moment. */
  check?: () => void;
  /** Set if the caller wants partial results while it waits. */
  report?: (partial: PartialReply) => void;
}

/** Like an AbortSignal, which costs more to make than the rest of a quick call. */
export class Cancellation {
  aborted = false;
  onAbort: (() => void) | undefined;

  abort(): void {
    this.aborted = true;
    this.onAbort?.();
  }

  throwIfAborted(): void {
    if (this.aborted) throw new TermcueError("cancelled", "The wait was cancelled. The program keeps running.");
  }
}
