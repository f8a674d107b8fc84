import type { LineDiscipline, MasterPty } from "../platform/types/keeper.js";
import { promptGone, TermcueError } from "../protocol/errors.js";
import type { InputPart } from "../protocol/keeper.js";
import { LIMITS } from "../protocol/limits.js";

/** A quick program reads within microseconds, and a timer takes a millisecond, so the first retries use none. */
const IMMEDIATE_RETRIES = 30;
const MAX_RETRY_MS = 20;

/** With these the terminal itself throws away what was typed: Ctrl-C, Ctrl-\ and Ctrl-Z. */
const SIGNAL_KEYS = ["\x03", "\x1c", "\x1a"];
/** These end or empty the line being typed: Enter, Ctrl-D, Ctrl-U and the signal keys. */
const LINE_BREAKS = /[\r\n\x04\x15\x03\x1c\x1a]/;

const PASTE_END = "\x1b[201~";

interface QueuedInput {
  data: Buffer;
  /** It is not written until the program has read all earlier input. */
  afterRead: boolean;
  gapMs: number;
  byAgent?: boolean;
  /** Its start has been written. */
  begun?: boolean;
}

/** Writes to a terminal without ever blocking or spinning. */
export class Input {
  private queue: QueuedInput[] = [];
  private timer: NodeJS.Timeout | undefined;
  private attempts = 0;
  private readAt: number | undefined = Number.NEGATIVE_INFINITY;
  private lineBytes = 0;
  private closed = false;

  constructor(private readonly pty: MasterPty) {}

  /** Some input has not been read yet. */
  get pending(): boolean {
    return this.queue.length > 0 || !this.allRead();
  }

  /** Takes all of the parts or none, and returns the mode that they meet. Nothing is written until `flush`. */
  accept(parts: InputPart[], byAgent: boolean): LineDiscipline {
    const mode = this.pty.lineDiscipline();
    if (mode.echo && parts.some(({ secret }) => secret)) throw promptGone();
    const signals = mode.signals && SIGNAL_KEYS.includes(parts[0]?.text ?? "");
    const added = parts.map(({ text, binary, gapMs = 0 }, index) => ({
      data: Buffer.from(text, binary ? "latin1" : "utf8"),
      // In line mode the terminal hands over whole lines, however they were written.
      afterRead: gapMs > 0 || (index > 0 && !mode.canonical),
      gapMs,
      byAgent,
    }));
    const waiting = signals ? [] : this.queue;
    if ([...waiting, ...added].reduce((sum, { data }) => sum + data.length, 0) > 2 * LIMITS.inputBytes) {
      throw new TermcueError(
        "resourceLimit",
        "The program has not read its earlier input. Wait for it, or interrupt it.",
      );
    }
    this.lineBytes = mode.canonical ? this.checkLines(parts) : 0;
    // The terminal would do this on the key, but never sees the key while its buffer is full.
    if (signals) this.pty.discardUnreadInput();
    // Input that was waiting for a busy program to read must not hold up what comes after it.
    for (const earlier of waiting) earlier.afterRead &&= earlier.gapMs > 0;
    this.queue = [...waiting, ...added];
    return mode;
  }

  /** Queues the terminal's own answer to a query. */
  answer(text: string): void {
    // A program that floods queries and never reads gets no more answers than a real terminal's buffer would hold.
    if (this.queue.length < 64) this.queue.push({ data: Buffer.from(text), afterRead: false, gapMs: 0 });
    this.flush();
  }

  /** Returns how many bytes it dropped. A paste that has begun still gets its end, or it would swallow what comes next. */
  dropAgentInput(): number {
    const size = (): number => this.queue.reduce((sum, { data }) => sum + data.length, 0);
    const before = size();
    this.queue = this.queue.flatMap((queued) => {
      if (!queued.byAgent) return queued;
      const data = queued.data.subarray(-PASTE_END.length);
      return queued.begun && PASTE_END.endsWith(data.toString()) ? { ...queued, data, byAgent: false } : [];
    });
    return before - size();
  }

  flush(): void {
    clearTimeout(this.timer);
    for (let next = this.queue[0]; next && !this.closed; next = this.queue[0]) {
      const due = !next.afterRead || (this.allRead() && performance.now() - (this.readAt ?? 0) >= next.gapMs);
      const written = due ? this.pty.write(next.data) : -1;
      if (written < 0) {
        this.retry();
        return;
      }
      this.attempts = 0;
      this.readAt = undefined;
      if (written === next.data.length) this.queue.shift();
      else this.queue[0] = { ...next, data: next.data.subarray(written), afterRead: false, gapMs: 0, begun: true };
    }
  }

  close(): void {
    this.closed = true;
    this.queue = [];
    clearTimeout(this.timer);
  }

  private allRead(): boolean {
    if (this.pty.hasUnreadInput()) return false;
    this.readAt ??= performance.now();
    return true;
  }

  private retry(): void {
    const late = ++this.attempts - IMMEDIATE_RETRIES;
    if (late <= 0) setImmediate(() => this.flush());
    else this.timer = setTimeout(() => this.flush(), Math.min(late, MAX_RETRY_MS));
  }

  /** Returns the length of the line that is left unfinished. */
  private checkLines(parts: InputPart[]): number {
    const text = parts.map((part) => part.text).join("");
    const lengths = text
      .split(LINE_BREAKS)
      .map((line, index) => Buffer.byteLength(line) + (index ? 0 : this.lineBytes));
    const { maxLineBytes } = this.pty;
    if (lengths.every((length) => length <= maxLineBytes)) return lengths.at(-1) ?? 0;
    throw new TermcueError(
      "lineTooLong",
      `The terminal is in line mode, where it would cut a line at ${maxLineBytes} bytes, so nothing was sent. ` +
        "Send shorter lines, or put the text in a file.",
    );
  }
}
