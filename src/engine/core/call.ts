import type { Marks } from "../../protocol/keeper.js";
import type { TerminalEvent } from "../../protocol/news.js";
import type { Scope } from "../../protocol/requests.js";
import type { PartialReply } from "../../protocol/types.js";
import type { ClientId, Principal } from "./terminal/kind.js";
import type { Probe } from "./terminal/program.js";
import type { Terminal } from "./terminal/terminal.js";

/** Who is on a connection. */
export interface Caller {
  pid: number;
  marks?: Marks;
  /** Whose reply cursor its calls move, and who owns the terminals that it opens. */
  owner: string;
  /** The owner is a tag that outlives any process, not `pid@host`. */
  durable: boolean;
  /** Its commands that have no name end when it goes. */
  tied?: boolean;
  /** It says that it is a front end that a person is at, and not an agent. */
  person?: boolean;
  /** It only looks on, and its calls do not keep termcue from going idle. */
  standby?: boolean;
  /** It is on another machine, and `pid` is its bridge's. */
  link?: string;
  /** It said farewell over its link. */
  left?: boolean;
  /** Its link has closed, and it may repeat its calls on another. */
  cutOff?: boolean;
  /** The supervised agent that it runs inside, as of its last request. */
  principal?: Principal;
}

export const clientIdOf = ({ link, pid }: Caller): ClientId => link ?? pid;

/** What an earlier try of the same request has done already, and which must not be done again. */
export interface EarlierTry {
  started?: Terminal;
  typed?: boolean;
  handedOver?: boolean;
  /** The id of the origin that it registered. */
  origin?: string;
  /** The id of the task that it created. */
  task?: string;
}

/** One request, with its deadline and its cancellation. */
export interface Call {
  /** The same in every retry. */
  key: string;
  earlier: EarlierTry;
  caller: Caller;
  scope: Scope;
  timeoutMs: number;
  /** On the clock of `performance.now()`. */
  startedAt: number;
  signal: AbortSignal;
  /** Whether the caller is the person at this terminal, and so may type while a person has control. */
  isPersonAt: (terminal: Terminal) => boolean;
  /** What the keeper saw straight after this call's input, at event `seq`. It saves the wait its first probe. */
  probed?: { probe: Probe; seq: number };
  /** Set if the caller will confirm that the answer has arrived. It is told which terminal holds the receipt. */
  awaitConfirmation?: (terminal: Terminal) => void;
  /** How many terminals it waits on, if several. */
  waitsOn?: number;
  /** Throws if the call's input may not be written. It runs at the last moment. */
  check?: () => void;
  /** Set if the caller wants to hear of its other terminals. */
  tellNews?: (news: TerminalEvent[]) => void;
  /** Set if the caller wants partial results while it waits. */
  report?: (partial: PartialReply) => void;
}
