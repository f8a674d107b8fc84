// Works out who sent a shell's command. The shell's marks do not say, and a line may be typed long before it runs.
import type { InputTag } from "./last-input.js";

/** Lines typed further ahead than this are put down to the sender of a later one. */
const MAX_LINES = 64;
/** Enough to tell one line from the next. */
const CHECKED_CHARS = 200;

/** A paste, a line end, or other text. */
const PIECES = /\x1b\[200~.*?\x1b\[201~|[\r\n]|[^\r\n\x1b]+|\x1b(?:\[[\d;]*|O)?[^\r\n]?/gs;
const PASTE_START = "\x1b[200~";

export type Sender = Pick<InputTag, "key" | "owner" | "byPerson">;

export interface EnteredLine extends Sender {
  /** Of its first line. The text itself may be a password, and is not kept. */
  checksum: number;
  /** More than one after a paste. */
  lines: number;
  /** The count of the prompt at which it was entered, unless a command was running. */
  prompt?: number;
}

export interface EnteredLinesState {
  /** Oldest first. A running command may have read some of them itself. */
  queue: EnteredLine[];
  /** What has been typed since the last Enter. */
  typing?: Pick<EnteredLine, "checksum" | "lines"> & { chars: number };
}

/** The lines that were entered in a shell's terminal and that the shell has not run yet. */
export class EnteredLines {
  constructor(readonly state: EnteredLinesState) {}

  /** With `answers`, the first line goes to a program that is known to be reading. */
  add({ key, owner, byPerson }: Sender, text: string, prompt: number | undefined, answers: boolean): void {
    const { state } = this;
    let skip = answers;
    for (const [piece] of text.matchAll(PIECES)) {
      const { checksum, lines } = state.typing ?? { checksum: 0, lines: 1 };
      if (piece === "\r" || piece === "\n") {
        if (!skip && state.queue.push({ key, owner, byPerson, checksum, lines, prompt }) > MAX_LINES)
          state.queue.shift();
        state.typing = undefined;
        skip = false;
      } else if (piece.startsWith(PASTE_START))
        state.typing = extended(state.typing, piece.slice(PASTE_START.length, -PASTE_START.length));
      else if (!piece.startsWith("\x1b")) state.typing = extended(state.typing, piece);
    }
  }

  clear(): void {
    this.state.queue = [];
    this.state.typing = undefined;
  }

  /** The line that the shell shows as `text` after this prompt. An edited or recalled one matches none by its text. */
  find(text: string, prompt: number): EnteredLine | undefined {
    const { queue } = this.state;
    const { checksum } = extended(undefined, text);
    return (
      queue.find((line) => line.checksum === checksum) ?? queue.find((line) => line.prompt === prompt) ?? queue.at(-1)
    );
  }

  /** Removes and returns the entries that make up a command of this many lines. Those before it were read by a program. */
  take(first: EnteredLine, lines: number): EnteredLine[] {
    const { queue } = this.state;
    queue.splice(0, queue.indexOf(first));
    let count = 0;
    for (let left = lines; left > 0 && count < queue.length; count++) left -= (queue[count] as EnteredLine).lines;
    return queue.splice(0, count);
  }
}

/** Blanks do not count, since line editors indent as they like. 16 bits are too few to give a password away. */
function extended(typing: EnteredLinesState["typing"], text: string): NonNullable<EnteredLinesState["typing"]> {
  let { checksum, lines, chars } = typing ?? { checksum: 0, lines: 1, chars: 0 };
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 10 || code === 13) lines++;
    else if (lines === 1 && code > 32 && chars++ < CHECKED_CHARS) checksum = (checksum * 31 + code) & 0xffff;
  }
  return { checksum, lines, chars };
}
