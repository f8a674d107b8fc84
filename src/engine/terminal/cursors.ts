import type { Position } from "../../screen/transcript.js";

/** More agents than share one terminal. One that is forgotten goes on as a new one would. */
const MAX_OWNERS = 32;

/** Tells one wait for input from the next. */
export interface Question {
  turn: string;
  /** The line of the log on which its prompt stands, if it has one. */
  line?: number;
}

export interface Place {
  at: Position;
  /** The count of masked secrets up to here. */
  masked: number;
  /** The last one that was reported. */
  question?: Question;
}

interface Cursor extends Place {
  /** The program's last event when the cursor moved. Replayed earlier ones leave it alone. */
  seq: number;
  /** The call that moved it, and from where, in case its answer never arrives. */
  key?: string;
  previous?: Place;
}

export interface CursorsState {
  read?: Cursor;
  /** The one that had the last reply comes last. */
  replies: [owner: string, cursor: Cursor][];
  /** The last question that was reported to anyone. */
  question?: Question;
  /** The ports that were reported, and at which of a shell's prompts. */
  ports: number[];
  portsPrompt?: number;
  exitReported: boolean;
  /** The count of inputs when the last reply was the cue `secret`. */
  secretAt?: number;
  /** The key of the last call that handed the terminal to a person. */
  askedBy?: string;
  /** The bytes of input that a takeover dropped, until a reply has said so. */
  undelivered?: number;
  /** The number by which an exec session's owner knows it. */
  session?: number;
}

const START: Place = { at: { offset: 0, line: 0 }, masked: 0 };

/** How far each owner's replies, and `read`, have got in the plain log. */
export class Cursors {
  constructor(readonly state: CursorsState = { replies: [], ports: [], exitReported: false }) {}

  readPlace(key: string): Place {
    return placeFor(this.state.read, key) ?? START;
  }

  moveRead(key: string, seq: number, at: Position): void {
    this.state.read = { at, masked: 0, seq, key, previous: this.readPlace(key) };
  }

  /** A new owner starts where the last reply ended, and has been told of no cue. */
  replyPlace(owner: string, key: string): Place {
    const { replies } = this.state;
    const own = placeFor(replies.find(([name]) => name === owner)?.[1], key);
    const { at, masked } = replies.at(-1)?.[1] ?? START;
    return own ?? { at, masked };
  }

  /** Fixes where an owner's next reply starts, so that others' replies in the meantime take nothing from it. */
  join(owner: string, seq: number): boolean {
    const { replies } = this.state;
    if (replies.some(([name]) => name === owner)) return false;
    replies.unshift([owner, { ...this.replyPlace(owner, ""), seq }]);
    return true;
  }

  moveReply(owner: string, key: string, seq: number, to: Place): void {
    const cursor = { seq, key, previous: this.replyPlace(owner, key), ...to };
    this.state.replies = [
      ...this.state.replies.filter(([name]) => name !== owner).slice(1 - MAX_OWNERS),
      [owner, cursor],
    ];
  }

  forgetQuestions(): void {
    for (const holder of [this.state, ...this.all()]) holder.question = undefined;
  }

  /** An earlier try of this call got as far as its answer, which never arrived. */
  wasAnswered(key: string): boolean {
    return this.all().some((cursor) => cursor.key === key);
  }

  /** Takes back what a cancelled call was given. */
  undo(key: string): boolean {
    const cursor = this.all().find((each) => each.key === key);
    if (cursor)
      Object.assign(cursor, { question: undefined }, cursor.previous, { key: undefined, previous: undefined });
    return cursor !== undefined;
  }

  /** The program has redrawn the log from here on, so that part is new again. */
  rewind(to: Position, seq: number): void {
    for (const cursor of this.all()) {
      for (const place of [cursor, cursor.previous])
        if (place && cursor.seq < seq && place.at.offset > to.offset) place.at = to;
    }
  }

  private all(): Cursor[] {
    const { read, replies } = this.state;
    return [...(read ? [read] : []), ...replies.map(([, cursor]) => cursor)];
  }
}

function placeFor(cursor: Cursor | undefined, key: string): Place | undefined {
  if (!cursor) return undefined;
  const { at, masked, question } = (cursor.key === key && cursor.previous) || cursor;
  return { at, masked, question };
}
