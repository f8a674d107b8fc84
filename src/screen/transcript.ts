import type { Size } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import { Draft, type DraftState } from "./draft.js";
import { Line } from "./line.js";

const LF = 10;

/** How far back a redraw can change the text: several screens, and little to hold for each terminal. */
const REACH_BYTES = 32 * KiB;
/** A line that grows past this is being written, not redrawn. */
const LONG_LINE = 2 * REACH_BYTES;

/** A place in the plain log: its byte offset, and the number of line ends before it. */
export interface Position {
  offset: number;
  line: number;
}

export interface Change {
  /** The log's text from this offset on is now `data`. */
  offset: number;
  data: Buffer;
  /** Where the first line begins whose earlier text was replaced, if any was. */
  rewritten?: Position;
}

export interface TranscriptState {
  start: number;
  text: string;
  lines: number;
  draft?: DraftState;
}

export function countLines(data: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < data.length; at++) if (data[at] === LF) count++;
  return count;
}

/**
 * The end of the plain log. Text is simply appended to `bytes` until a program moves the cursor back; the lines that it
 * moves into then become a draft, until it starts a new line below them.
 */
export class Transcript {
  /** The scanner writes here directly. */
  bytes: Buffer = Buffer.allocUnsafeSlow(256);
  length = 0;
  lines = 0;
  draft: Draft | undefined;
  /** The offset of `bytes` in the log. */
  private start = 0;
  /** Nothing before this offset changes any more. */
  private floor = 0;
  /** The log as last reported, from the first place that may have changed since. */
  private reported: Position & { data: Buffer } = { offset: 0, line: 0, data: Buffer.alloc(0) };

  constructor(
    private readonly size: Size,
    state?: TranscriptState,
  ) {
    if (!state) return;
    this.skipTo({ offset: state.start, line: state.lines });
    this.append(state.text);
    if (state.draft) this.openDraft(state.draft.lines.map((line) => new Line(line))).restore(state.draft);
    this.reported = { offset: this.offset, line: this.lines, data: Buffer.from(this.draft?.text() ?? "") };
  }

  get state(): TranscriptState {
    const text = this.bytes.toString("utf8", this.floor - this.start, this.length);
    return { start: this.floor, text, lines: this.lines, draft: this.draft?.state };
  }

  /** The end of the log, as of the last `takeChange`. */
  get end(): Position {
    const { offset, line, data } = this.reported;
    return { offset: offset + data.length, line: line + countLines(data) };
  }

  /** The number of the line that the cursor is on. */
  get cursorLine(): number {
    return this.lines + (this.draft?.index ?? 0);
  }

  /** Where the cursor's line begins. */
  get cursorLineStart(): Position {
    const line = this.cursorLine;
    if (!this.draft) return { offset: this.start + this.lineStart(this.length), line };
    const above = this.draft.lines.slice(0, this.draft.index);
    return { offset: above.reduce((sum, each) => sum + Buffer.byteLength(each.text()) + 1, this.offset), line };
  }

  get atLineStart(): boolean {
    return !this.draft && (this.length === 0 || this.bytes[this.length - 1] === LF);
  }

  private get offset(): number {
    return this.start + this.length;
  }

  /** Starts afresh at the end of a log that was written elsewhere. */
  skipTo({ offset, line }: Position): void {
    this.start = offset;
    this.floor = offset;
    this.length = 0;
    this.lines = line;
    this.reported = { offset, line, data: Buffer.alloc(0) };
  }

  beforeCursor(): string {
    return this.draft?.beforeCursor() ?? this.bytes.toString("utf8", this.lineStart(this.length), this.length);
  }

  /** Makes room for this many more bytes. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.ceil((this.length + count) * 1.5));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }

  print(code: number): void {
    const { draft } = this;
    if (!draft) {
      this.append(String.fromCodePoint(code));
      return;
    }
    draft.print(code);
    if (draft.col > LONG_LINE) this.closeDraft();
  }

  /** `column` is where the cursor goes if there is a line below it already. */
  lineFeed(column: number): void {
    if (this.draft?.down(column)) return;
    this.draft?.toColumn(0);
    this.closeDraft();
    this.append("\n");
    this.lines++;
  }

  /** Ends the current line, and lets nothing that follows change what came before. */
  seal(): Position {
    this.draft?.toColumn(0);
    this.closeDraft();
    if (!this.atLineStart) this.lineFeed(0);
    this.floor = this.offset;
    return { offset: this.offset, line: this.lines };
  }

  /** Adds a line of termcue's own. */
  remark(text: string): void {
    this.seal();
    this.append(`[termcue: ${text}]`);
    this.seal();
  }

  edit(): Draft {
    if (this.draft) return this.draft;
    this.raiseFloor();
    return this.openDraft([this.takeLine(this.length)]);
  }

  /** What has changed since the last call. The data is valid until the next write. */
  takeChange(): Change {
    this.raiseFloor();
    const before = this.reported;
    const finished = this.bytes.subarray(before.offset - this.start, this.length);
    const drafted = Buffer.from(this.draft?.text() ?? "");
    const now = drafted.length > 0 ? Buffer.concat([finished, drafted]) : finished;
    let same = 0;
    while (same < before.data.length && before.data[same] === now[same]) same++;
    const change: Change = { offset: before.offset + same, data: now.subarray(same) };
    if (same < before.data.length) {
      const intact = before.data.subarray(0, before.data.subarray(0, same).lastIndexOf(LF) + 1);
      change.rewritten = { offset: before.offset + intact.length, line: before.line + countLines(intact) };
    }
    this.reported = { offset: this.offset, line: this.lines, data: drafted };
    return change;
  }

  /** Forgets what can no longer change. Call it once a change has been stored. */
  compact(): void {
    const spent = this.floor - this.start - 1;
    if (spent < REACH_BYTES) return;
    this.bytes.copyWithin(0, spent, this.length);
    this.start += spent;
    this.length -= spent;
  }

  private append(text: string): void {
    this.reserve(text.length * 3);
    this.length += this.bytes.write(text, this.length);
  }

  private raiseFloor(): void {
    let index = Math.max(this.floor - this.start, this.draft ? 0 : this.length - REACH_BYTES);
    while (index < this.length && ((this.bytes[index] as number) & 0xc0) === 0x80) index++;
    this.floor = this.start + index;
  }

  /** The index in `bytes` at which the line that ends at `end` begins, or as much of it as may change. */
  private lineStart(end: number): number {
    return Math.max(this.floor - this.start, end > 0 ? this.bytes.lastIndexOf(LF, end - 1) + 1 : 0);
  }

  private openDraft(lines: Line[]): Draft {
    this.draft = new Draft(lines, this.size, () => {
      if (this.offset <= this.floor) return undefined;
      this.lines--;
      return this.takeLine(this.length - 1);
    });
    return this.draft;
  }

  /** Takes the last line, which ends at `end`, out of the finished text. */
  private takeLine(end: number): Line {
    const from = this.lineStart(end);
    const { offset, data } = this.reported;
    if (this.start + from < offset) {
      const taken = this.bytes.subarray(from, offset - this.start);
      this.reported = { offset: this.start + from, line: this.lines, data: Buffer.concat([taken, data]) };
    }
    this.length = from;
    return Line.parse(this.bytes.toString("utf8", from, end), this.size.cols);
  }

  private closeDraft(): void {
    if (!this.draft) return;
    const before = this.length;
    this.append(this.draft.text());
    this.lines += countLines(this.bytes.subarray(before, this.length));
    this.draft = undefined;
  }
}
