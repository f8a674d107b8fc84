// An answer uses up output and news when it is made, and may then never arrive. Its receipt says what to give back.
import type { Question, Span } from "./cursor.js";

export interface Transition<T> {
  before?: T;
  after?: T;
}

export interface Receipt {
  /** Of the call. */
  key: string;
  /** Whose reply cursor moved. Absent for `read`. */
  owner?: string;
  /** Its caller will confirm that the answer arrived. */
  awaited?: boolean;
  /** The program's last event at the time. */
  seq: number;
  spans: Span[];
  masked?: number;
  question?: Transition<Question>;
  /** The last question that was reported to anyone. */
  anyQuestion?: Transition<Question>;
  command?: Transition<number>;
  announced?: Transition<string>;
  /** The guard on a password prompt that it lifted. */
  secretAt?: number;
  undelivered?: number;
  /** The ports that it was the first to report. */
  ports?: number[];
  /** It was the first to show that the program is not expected to end. */
  service?: Transition<number>;
  /** It was the first to report the exit. */
  exit?: boolean;
  /** It was the first to report the exit to its owner. */
  ownExit?: boolean;
  /** It said what the program did not inherit. */
  start?: boolean;
  /** The key of the person's control that it reported. */
  control?: string;
}
