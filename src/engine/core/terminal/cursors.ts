import type { Position } from "../../../screen/transcript.js";
import { type Cursor, cutAt, type Question, rewind } from "./cursor.js";
import type { Receipt } from "./receipt.js";

/** More agents than share one terminal. One that is forgotten goes on as a new one would. */
const MAX_OWNERS = 32;

export interface CursorsState {
  read?: Cursor;
  /** The one that had the last reply comes last. */
  replies: [owner: string, cursor: Cursor][];
  /** For the answers that may not have arrived, oldest first. */
  receipts?: Receipt[];
  /** The last question that was reported to anyone. */
  question?: Question;
  /** The ports that were reported, and at which of a shell's prompts. */
  ports: number[];
  portsPrompt?: number;
  /** The count of a shell's prompts, or 0, when `listening` or `settled` was last reported. */
  servicePrompt?: number;
  exitReported: boolean;
  /** A reply has said what the program did not inherit. */
  startReported?: boolean;
  /** The count of inputs when the last reply was the cue `secret`. */
  secretAt?: number;
  /** The key of the last call that handed the terminal to a person. */
  askedBy?: string;
  /** The bytes of input that a takeover dropped, until a reply has said so. */
  undelivered?: number;
  /** The number by which an exec session's owner knows it. */
  session?: number;
}

const START: Position = { offset: 0, line: 0 };

/** How far each owner's replies, and `read`, have got in the plain log. */
export class Cursors {
  readonly #state: CursorsState;

  constructor(
    saved: CursorsState | undefined,
    private readonly onChange: () => void,
  ) {
    this.#state = saved ?? { replies: [], ports: [], exitReported: false };
  }

  get state(): Readonly<CursorsState> {
    return this.#state;
  }

  /** The way to change the state or a cursor, so that the change is saved. */
  edit<T>(change: (state: CursorsState) => T): T {
    const result = change(this.#state);
    this.onChange();
    return result;
  }

  get read(): Cursor {
    this.#state.read ??= { at: START, masked: 0, seq: 0 };
    return this.#state.read;
  }

  find(owner: string): Cursor | undefined {
    return this.state.replies.find(([name]) => name === owner)?.[1];
  }

  /** A new owner starts where the last reply ended, and has been told of no cue. */
  of(owner: string): Cursor {
    const own = this.find(owner);
    if (own) return own;
    const { at = START, masked = 0, seq = 0 } = this.state.replies.at(-1)?.[1] ?? {};
    return { at, masked, seq };
  }

  /** Fixes where an owner's next reply starts, so that others' replies in the meantime take nothing from it. */
  join(owner: string, seq: number): void {
    if (this.find(owner)) return;
    const cursor = this.of(owner);
    cursor.seq = seq;
    this.edit(({ replies }) => replies.unshift([owner, cursor]));
  }

  /** The cursor of an owner who is about to get a reply. Call it inside `edit`. */
  forReply(owner: string): Cursor {
    const cursor = this.of(owner);
    const others = this.state.replies.filter(([name]) => name !== owner).slice(1 - MAX_OWNERS);
    this.#state.replies = [...others, [owner, cursor]];
    return cursor;
  }

  /** Whether a reply to this owner has given the exit. A record from before 0.4 says only that some reply did. */
  hasReportedExit(owner: string): boolean {
    const byOwner = this.all().some(({ exitReported }) => exitReported);
    return byOwner ? this.find(owner)?.exitReported === true : this.state.exitReported;
  }

  forgetQuestions(): void {
    this.edit((state) => {
      for (const holder of [state, ...this.all()]) holder.question = undefined;
    });
  }

  /** Removes a call's receipt. One that a new engine finds again does no harm, so this alone is not saved. */
  takeReceipt(key: string): Receipt | undefined {
    const { receipts = [] } = this.#state;
    const index = receipts.findIndex((receipt) => receipt.key === key);
    return index < 0 ? undefined : receipts.splice(index, 1)[0];
  }

  /** A port that has closed, or that was reported at another of a shell's prompts, is news again. The next look repeats this. */
  keepReportedPorts(open: number[], prompt: number | undefined): void {
    const state = this.#state;
    state.ports = state.ports.filter((port) => state.portsPrompt === prompt && open.includes(port));
  }

  /** The program has redrawn the log from here on, so that part is new again. */
  rewind(to: Position, seq: number): void {
    for (const cursor of this.all()) if (cursor.seq < seq) rewind(cursor, to);
    for (const receipt of this.state.receipts ?? []) if (receipt.seq < seq) receipt.spans = cutAt(receipt.spans, to);
  }

  private all(): Cursor[] {
    const { read, replies } = this.state;
    return [...(read ? [read] : []), ...replies.map(([, cursor]) => cursor)];
  }
}
