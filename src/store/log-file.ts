import {
  close,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { errnoOf } from "../protocol/errors.js";
import { KiB, LIMITS, MiB, setting } from "../protocol/limits.js";

/** Bytes `start` to `end` of the stream lie at `at` in the file. What lies between two spans is a note about the gap. */
export interface Span {
  start: number;
  end: number;
  at: number;
}

export interface LogFileState {
  spans: Span[];
  /** Bytes that could not be written. */
  lost: number;
  /** Bytes that were in the file when someone deleted it. */
  deleted?: number;
  /** The newest of the lost ones, in base 64, where they are still wanted for replies. */
  unsaved?: { start: number; data: string };
}

export const LOG_BYTES = setting("TERMCUE_LOG_BYTES", LIMITS.logBytes);

/** What a trim keeps, an eighth of it from the start. It copies that while other terminals wait, so it is small. */
const KEEP_BYTES = LOG_BYTES / 8;

/** While the disk is full, this much of the newest output stays in memory for replies. */
const UNSAVED_BYTES = MiB;

/**
 * A stream of bytes stored in a file of bounded size. Offsets count the whole stream, so they stay valid when its
 * middle is dropped. A failed write never throws: the log records the loss and resumes when it can.
 */
export class LogFile {
  /** Rises whenever the text may have changed. */
  writes = 0;
  private fd: number | undefined;
  /** Only this class changes them. */
  spans: Span[];
  private unsaved: { start: number; data: Buffer } | undefined;
  private lost: number;
  /** See `LogFileState`. */
  deleted: number;

  constructor(
    readonly path: string,
    state: LogFileState = { spans: [{ start: 0, end: 0, at: 0 }], lost: 0 },
  ) {
    this.spans = state.spans;
    this.lost = state.lost;
    this.deleted = state.deleted ?? 0;
    this.unsaved = state.unsaved && { start: state.unsaved.start, data: Buffer.from(state.unsaved.data, "base64") };
  }

  get size(): number {
    return this.unsaved ? this.unsaved.start + this.unsaved.data.length : this.last.end;
  }

  get fileBytes(): number {
    return this.last.at + this.last.end - this.last.start;
  }

  /** Some bytes could not be written. */
  get failed(): boolean {
    return this.lost > 0 || this.unsaved !== undefined;
  }

  /** Bytes dropped to keep the file within its limit. */
  get dropped(): number {
    return Math.max(
      0,
      this.last.end - this.lost - this.deleted - this.spans.reduce((sum, span) => sum + span.end - span.start, 0),
    );
  }

  get state(): LogFileState {
    const lost = this.lost + (this.unsaved?.data.length ?? 0);
    return { spans: this.spans.map((span) => ({ ...span })), lost, deleted: this.deleted || undefined };
  }

  /** The same for a successor that goes on writing, with what the disk has not taken. */
  get liveState(): LogFileState {
    const { unsaved, lost } = this;
    return { ...this.state, lost, unsaved: unsaved && { start: unsaved.start, data: unsaved.data.toString("base64") } };
  }

  private get last(): Span {
    return this.spans.at(-1) as Span;
  }

  /** Replaces everything from `offset` on. */
  write(offset: number, data: Buffer): void {
    const { unsaved } = this;
    this.writes++;
    const kept = unsaved?.data.subarray(0, Math.max(0, offset - unsaved.start));
    const start = offset - (kept?.length ?? 0);
    const all = kept ? Buffer.concat([kept, data]) : data;
    try {
      this.store(start, all);
      this.unsaved = undefined;
    } catch {
      const excess = Math.max(0, all.length - UNSAVED_BYTES);
      this.last.end = Math.max(this.last.start, Math.min(this.last.end, start));
      this.unsaved = { start: start + excess, data: Buffer.from(all.subarray(excess)) };
    }
  }

  append(data: Buffer): void {
    this.write(this.size, data);
  }

  /** The bytes between two offsets, with a note in place of any that are gone. */
  read(from: number, to: number): Buffer {
    const parts: Buffer[] = [];
    let reached = from;
    const add = (start: number, end: number, load: (offset: number, length: number) => Buffer): void => {
      const first = Math.max(start, reached);
      const length = Math.min(end, to) - first;
      if (length <= 0) return;
      if (first > reached) parts.push(gapNote(first - reached));
      parts.push(load(first - start, length));
      reached = first + length;
    };
    for (const span of this.spans)
      add(span.start, span.end, (offset, length) => this.readFile(span.at + offset, length));
    const { unsaved } = this;
    if (unsaved) add(unsaved.start, this.size, (offset, length) => unsaved.data.subarray(offset, offset + length));
    if (reached < Math.min(to, this.size)) parts.push(gapNote(Math.min(to, this.size) - reached));
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  /** Where an offset of the stream lies in the file. One that is gone gives the start of the note about it. */
  offsetInFile(offset: number): number {
    const span = this.spans.findLast(({ start }) => start <= offset) as Span;
    return span.at + Math.min(offset, span.end) - span.start;
  }

  /** Where a read of about this many bytes can end without cutting a character or ending in a gap. */
  pageEnd(from: number, bytes: number): number {
    const span = this.spans.find(({ end }) => end > from + bytes + 4);
    if (!span) return this.size;
    const at = Math.max(span.start + 1, from + bytes);
    return at + firstCharacter(this.read(at, at + 4));
  }

  /**
   * Drops the middle of the file, at line ends where there are any. `announce` is called when the shorter file is
   * complete but not yet in place, so that a successor can tell from the state whether to finish the job (`recover`).
   */
  trim(keepBytes = KEEP_BYTES, announce?: () => void): void {
    const first = this.spans[0] as Span;
    const { last, spans } = this;
    const keep = Math.min(keepBytes, KEEP_BYTES);
    if (this.unsaved || this.fileBytes <= keep + 4 * KiB) return;
    const head = this.readFile(0, Math.min(Math.ceil(keep / 8), first.end));
    const headBytes = head.lastIndexOf(10) + 1 || Math.max(0, head.findLastIndex(startsCharacter));
    const tailFrom = Math.max(last.start, last.end - Math.ceil(keep * 0.875));
    const tail = this.readFile(last.at + tailFrom - last.start, Math.min(4 * KiB, last.end - tailFrom));
    const start = tailFrom + (tail.indexOf(10) + 1 || firstCharacter(tail));
    const lead = Buffer.concat([head.subarray(0, headBytes), gapNote(start - headBytes)]);
    const next = `${this.path}.${start}`;
    try {
      this.copyTail(next, lead, last.at + start - last.start);
      this.spans = [
        { start: 0, end: headBytes, at: 0 },
        { start, end: last.end, at: lead.length },
      ];
      announce?.();
      renameSync(next, this.path);
    } catch {
      this.spans = spans;
      rmSync(next, { force: true });
    }
    // The last close of the old file frees all of it, which takes tens of milliseconds.
    if (this.fd !== undefined) close(this.fd, () => {});
    this.fd = undefined;
  }

  get isOpen(): boolean {
    return this.fd !== undefined;
  }

  /** Makes the file again if it was deleted: whole if it is still open, or else as a note of what was lost. */
  restore(): boolean {
    if (existsSync(this.path)) return false;
    const { end } = this.last;
    const note =
      end > 0 ? Buffer.from(`[termcue: this log was deleted, with its first ${end} bytes]\n`) : Buffer.alloc(0);
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      if (this.isOpen) this.copyTail(this.path, Buffer.alloc(0), 0);
      else writeFileSync(this.path, note, { mode: 0o600 });
    } catch {
      // Writes go on failing, which the log records.
      return false;
    }
    if (!this.isOpen && end > 0) {
      this.spans = [
        { start: 0, end: 0, at: 0 },
        { start: end, end, at: note.length },
      ];
      [this.deleted, this.lost] = [end, 0];
    }
    this.close();
    this.open();
    return true;
  }

  /** Finishes a trim that was announced but cut short. */
  recover(): void {
    try {
      if (this.spans.length > 1) renameSync(`${this.path}.${this.last.start}`, this.path);
    } catch (error) {
      if (errnoOf(error) !== "ENOENT") throw error;
    }
  }

  /** Removes what an earlier writer left beyond the end. */
  cutToSize(): void {
    if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) > this.fileBytes)
      truncateSync(this.path, this.fileBytes);
  }

  /** Takes the file's own length as true, for a log that was written after its state was saved. */
  adoptFileLength(): void {
    const length = fstatSync(this.open()).size;
    this.spans = this.spans.filter((span) => span.at <= length);
    this.last.end = this.last.start + length - this.last.at;
  }

  /** Frees the descriptor. The next use opens the file again. */
  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }

  private open(): number {
    // A new file in place of a deleted one would have a hole where the earlier text was.
    this.fd ??= openSync(this.path, constants.O_RDWR | (this.fileBytes > 0 ? 0 : constants.O_CREAT), 0o600);
    return this.fd;
  }

  private store(offset: number, data: Buffer): void {
    const fd = this.open();
    const before = this.fileBytes;
    if (offset > this.last.end) {
      const note = gapNote(offset - this.last.end);
      writeAll(fd, Buffer.concat([note, data]), before);
      this.lost += offset - this.last.end;
      this.spans.push({ start: offset, end: offset + data.length, at: before + note.length });
      return;
    }
    const { last } = this;
    const skipped = Math.max(0, last.start - offset);
    writeAll(fd, data.subarray(skipped), last.at + offset + skipped - last.start);
    last.end = Math.max(last.start, offset + data.length);
    // A write that failed may have left bytes beyond the end.
    if (this.fileBytes < before || this.unsaved) ftruncateSync(fd, this.fileBytes);
  }

  /** By offsets in the file, and not in the stream. A caller that reads much passes one buffer again and again. */
  readFile(at: number, length: number, data: Buffer = Buffer.allocUnsafe(length)): Buffer {
    try {
      return data.subarray(0, readSync(this.open(), data, 0, length, at));
    } catch {
      return gapNote(length);
    }
  }

  private copyTail(path: string, lead: Buffer, from: number): void {
    const fd = openSync(path, "w", 0o600);
    try {
      writeAll(fd, lead, 0);
      const block = Buffer.allocUnsafe(256 * KiB);
      for (let at = from; at < this.fileBytes; at += block.length) {
        const length = readSync(this.open(), block, 0, Math.min(block.length, this.fileBytes - at), at);
        writeAll(fd, block.subarray(0, length), lead.length + at - from);
      }
    } finally {
      closeSync(fd);
    }
  }
}

export function startsCharacter(byte: number): boolean {
  return (byte & 0xc0) !== 0x80;
}

/** Steps over the end of a character that began earlier. */
function firstCharacter(data: Buffer): number {
  const at = data.subarray(0, 3).findIndex(startsCharacter);
  return at < 0 ? Math.min(3, data.length) : at;
}

function gapNote(bytes: number): Buffer {
  return Buffer.from(`\n[termcue: ${bytes} bytes of output are missing here]\n`);
}

function writeAll(fd: number, data: Buffer, at: number): void {
  for (let done = 0; done < data.length; ) done += writeSync(fd, data, done, data.length - done, at + done);
}
