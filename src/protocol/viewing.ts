// What a person's front end is shown.
import type { Cell, TerminalInfo } from "./types.js";

/** In the order in which they need a person. */
export const STATES = ["asked", "secret", "person", "input", "running", "ready", "exited"] as const;

/**
 * asked: an agent has handed it to a person, who has not typed yet. person: a person has control.
 * secret, input: the program waits for that. ready: a shell at its prompt.
 */
export type State = (typeof STATES)[number];

export interface Summary extends Omit<TerminalInfo, "paneId"> {
  terminalId: string;
  state: State;
  /** What the agent said when it asked. */
  message?: string;
  /** A person's own shell, which agents cannot reach. */
  personal: boolean;
  /** Personal too: the pane that `termcue agent` made for an agent. */
  agent?: boolean;
  pipe: boolean;
  /** It was started by exec_command, and has this number once a call has left it running. */
  exec: boolean;
  session?: number;
  ports: number[];
  /** Some asterisks in its output stand for secrets. */
  masked: boolean;
  /** It has ended or asks something, no reply has said so, and no agent is waiting on it. */
  unreported: boolean;
  /** Among several machines: the one that it is on, and whether this is only the last that was seen of it. */
  machine?: string;
  unreachable?: boolean;
}

/** One picture of a terminal. Its rows hold printable text and colour sequences, and nothing else. */
export interface Frame {
  /** Pass it as `after` to wait for the next change. */
  stamp: string;
  terminal: Summary;
  /** Each begins and ends with no attributes set. */
  rows: string[];
  /** Within `rows`; absent while it is hidden or out of view. `shape` is the number that DECSCUSR takes. */
  cursor?: Cell & { shape: number };
  /** The DEC private modes that change what keys, pastes and the mouse send. */
  modes: number[];
  fullScreen: boolean;
  /** The end of the plain log, if it was asked for. */
  text?: string;
}
