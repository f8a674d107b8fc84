import { KiB } from "../protocol/limits.js";
import type { Controls } from "./controls.js";
import { overwrittenFrames } from "./overwritten.js";
import { appendPlainText, codePointAt, colourEnd, isC1, numericEnd, SGR, utf8Length } from "./plain-text.js";
import { coloursOf } from "./skip-ahead.js";
import type { Transcript } from "./transcript.js";

const [BEL, CR, CAN, SUB, ESC, BACKSLASH] = [7, 13, 0x18, 0x1a, 0x1b, 0x5c];
const INCOMPLETE = -1;
const REPLACEMENT = 0xfffd;

const MAX_SEQUENCE_BYTES = 256;
/** Room for a long path or link. Longer strings are images and clipboards, which termcue does not show. */
const MAX_STRING_BYTES = 16 * KiB;
/** A shorter stretch of plain output between two sequences is too short to skip any of. */
const MIN_STRETCH_BYTES = 2 * KiB;

/** The strings that the emulator answers: colour queries, and requests for a setting. It gets no others. */
const QUERY = /^(?:\](?:4;\d+|1[012]);\?|P\$q[ -~]{1,3})$/;

export interface ScannerState {
  /** The start of a sequence or character whose end has not come yet, in base 64. */
  carry: string;
  /** The length so far of a string that is too long to keep. */
  skipped: number;
}

export interface ScannerSink {
  /** `plain` output holds only text, line ends, tabs, colours and erasures within a line. */
  emulate(data: Buffer, plain: boolean): void;
  /** As of the output that it has had. */
  readonly screen: { size: { cols: number }; overwrites: boolean; usesAscii: boolean };
  /** The text of an OSC 133 after its number. */
  mark(text: string): void;
}

/**
 * The one pass over all output. It writes the plain log, and hands the emulator whole, well-formed sequences, sorted
 * into plain stretches and the rest. What the emulator should not see is overwritten with NUL, which it ignores.
 * Because the emulator never gets part of a sequence, a checkpoint needs none of the state of xterm's parser.
 */
export class Scanner {
  private carry: Buffer;
  private skipped: number;
  private data: Buffer = Buffer.alloc(0);
  /** Where the output begins that the sink has not had, and where the plain stretch at its end begins. */
  private unsent = 0;
  private plainFrom = 0;
  /** Frames ahead in this chunk that a later one covers. */
  private overwritten: [from: number, to: number] | undefined;
  /** Frames before this are known, so that none is measured over and over. */
  private searched = 0;

  constructor(
    private readonly transcript: Transcript,
    private readonly controls: Controls,
    private readonly sink: ScannerSink,
    state?: ScannerState,
  ) {
    this.carry = Buffer.from(state?.carry ?? "", "base64");
    this.skipped = state?.skipped ?? 0;
  }

  get state(): ScannerState {
    return { carry: this.carry.toString("base64"), skipped: this.skipped };
  }

  /** Takes over the chunk, and may change it. */
  scan(chunk: Buffer): void {
    const { transcript, controls } = this;
    const data = this.carry.length > 0 ? Buffer.concat([this.carry, chunk]) : chunk;
    this.data = data;
    this.searched = 0;
    let at = this.skipped > 0 ? this.skipString(0) : 0;
    this.unsent = at;
    this.plainFrom = at;
    while (at < data.length && this.skipped === 0) {
      if (controls.state.alternate) at = this.passFullScreen(at);
      else if (!controls.muted && !controls.state.lineDrawing)
        at = transcript.draft ? transcript.draft.printAscii(data, at) : appendPlainText(data, at, transcript);
      const next = at < data.length ? this.step(at) : INCOMPLETE;
      if (next === INCOMPLETE) break;
      at = next;
    }
    this.send(at);
    this.carry = Buffer.from(data.subarray(at));
    this.data = this.carry;
  }

  /** The output has ended: accounts for what was left unfinished. */
  finish(): void {
    const isString = this.carry[0] === ESC && "]PX^_".includes(this.carry.toString("latin1", 1, 2) || " ");
    if (this.skipped > 0 || isString) this.reportSkipped(this.skipped + this.carry.length);
    else if (this.carry.length > 0 && this.carry[0] !== ESC) this.controls.print(REPLACEMENT);
    this.carry = Buffer.alloc(0);
  }

  /** The inner loop on the alternate screen, where text and sequences of numbers mean nothing to the log. */
  private passFullScreen(from: number): number {
    const { data } = this;
    let at = from;
    while (at < data.length) {
      const byte = data[at] as number;
      if (byte >= 0x20 && byte < 0x7f) at++;
      else {
        const end = byte === ESC ? numericEnd(data, at) : 0;
        if (end === 0) break;
        at = data[end - 1] === SGR ? end : this.notPlain(at, end);
      }
    }
    return at;
  }

  /** Handles the character or sequence at `at`, and returns its end. */
  private step(at: number): number {
    const { data, controls } = this;
    const byte = data[at] as number;
    if (byte === ESC) return colourEnd(data, at) || this.escape(at);
    if (byte === CR) return this.carriageReturn(at);
    if (byte < 0x20) {
      controls.character(byte);
      if (byte !== 0 && byte !== 9 && byte !== 10) this.notPlain(at, at + 1);
      return at + 1;
    }
    if (byte < 0x7f) {
      controls.print(byte);
      return at + 1;
    }
    if (byte === 0x7f) return this.blank(at, at + 1);
    const length = utf8Length(data, at);
    if (length === INCOMPLETE) return INCOMPLETE;
    if (length > 0 && isC1(data, at)) return this.blank(at, at + length);
    controls.print(length > 0 ? codePointAt(data, at, length) : REPLACEMENT);
    return length > 0 ? at + length : this.blank(at, at + 1);
  }

  private carriageReturn(at: number): number {
    const { data, sink } = this;
    this.controls.character(CR);
    if (at >= this.searched) this.overwritten ??= overwrittenFrames(data, at, sink.screen.size.cols);
    if (this.overwritten?.[0] !== at) return at + 1;
    const [from, to] = this.overwritten;
    this.overwritten = undefined;
    this.searched = to;
    this.send(from);
    if (!sink.screen.overwrites) return at + 1;
    sink.emulate(Buffer.concat(coloursOf([data.subarray(from, to)])), true);
    this.unsent = to;
    this.plainFrom = to;
    return to + 1;
  }

  private escape(start: number): number {
    const { data } = this;
    if (start + 1 >= data.length) return INCOMPLETE;
    const kind = String.fromCharCode(data[start + 1] as number);
    if ("]PX^_".includes(kind)) return this.string(start);
    const lowestFinal = kind === "[" ? 0x40 : 0x30;
    for (let at = start + (kind === "[" ? 2 : 1); at < data.length; at++) {
      const byte = data[at] as number;
      if (byte === ESC || byte === CAN || byte === SUB || byte >= 0x7f || at - start > MAX_SEQUENCE_BYTES) {
        return this.blank(start, at);
      }
      // A control character may stand inside a sequence, but after ESC alone it would hide which sequence follows.
      if (byte < 0x20 && kind !== "[") return this.blank(start, at);
      if (byte < lowestFinal) continue;
      if (kind === "[") return this.sequence(start, at + 1);
      if (at === start + 1) this.controls.escape(kind);
      if (at === start + 2 && kind === "(") {
        this.controls.chooseCharacters(String.fromCharCode(byte));
        // `tput sgr0` says this with every colour. The screen can tell that it changes nothing, unless it is behind.
        if (byte === 0x42 && this.plainFrom === this.unsent && this.sink.screen.usesAscii)
          return this.blank(start, at + 1);
      }
      return this.notPlain(start, at + 1);
    }
    return INCOMPLETE;
  }

  private sequence(start: number, end: number): number {
    const { data, controls } = this;
    const final = String.fromCharCode(data[end - 1] as number);
    const isPrivate = data[start + 2] === 0x3f;
    const isSwitch = isPrivate && (final === "h" || final === "l");
    if (controls.state.alternate && !isSwitch) return this.notPlain(start, end);
    const numbers = [0];
    let regular = true;
    for (let at = start + (isPrivate ? 3 : 2); at < end - 1; at++) {
      const byte = data[at] as number;
      if (byte === 0x3b) numbers.push(0);
      else if (byte >= 0x30 && byte <= 0x39) numbers.push((numbers.pop() as number) * 10 + byte - 0x30);
      else if (byte < 0x20) controls.character(byte);
      else regular = false;
    }
    if (regular && isSwitch) controls.setMode(numbers, final === "h");
    else if (regular && !isPrivate) controls.sequence(final, numbers);
    const erasesInLine =
      final === "K" && (end - start === 3 || (end - start === 4 && (data[start + 2] as number) >= 0x30));
    return erasesInLine ? end : this.notPlain(start, end);
  }

  private string(start: number): number {
    const { data } = this;
    const stop = this.stringStop(start + 2);
    if (stop - start > MAX_STRING_BYTES) {
      this.skipped = stop - start;
      return this.blank(start, this.skipString(stop));
    }
    const end = this.stringEnd(stop);
    if (end === INCOMPLETE) return INCOMPLETE;
    const text = data.toString("utf8", start + 1, stop);
    const terminated = end > stop && (data[stop] === ESC || (data[stop] === BEL && text[0] === "]"));
    if (terminated && QUERY.test(text)) return this.notPlain(start, end);
    if (terminated && text.startsWith("]133;")) this.sink.mark(text.slice(5));
    return this.blank(start, end);
  }

  private skipString(from: number): number {
    const stop = this.stringStop(from);
    const end = this.stringEnd(stop);
    this.skipped += stop - from;
    if (end === INCOMPLETE) return stop;
    this.reportSkipped(this.skipped);
    return end;
  }

  private reportSkipped(bytes: number): void {
    if (!this.controls.muted) this.transcript.remark(`${bytes} bytes of a control string were dropped`);
    this.skipped = 0;
  }

  private stringStop(from: number): number {
    const { data } = this;
    for (let at = from; at < data.length; at++) {
      const byte = data[at] as number;
      if (byte <= ESC && (byte === BEL || byte === ESC || byte === CAN || byte === SUB)) return at;
    }
    return data.length;
  }

  /** Any ESC ends a string, but only that of the terminator belongs to it. */
  private stringEnd(stop: number): number {
    const { data } = this;
    if (stop >= data.length) return INCOMPLETE;
    if (data[stop] !== ESC) return stop + 1;
    if (stop + 1 >= data.length) return INCOMPLETE;
    return data[stop + 1] === BACKSLASH ? stop + 2 : stop;
  }

  private blank(start: number, end: number): number {
    this.data.fill(0, start, end);
    return end;
  }

  private notPlain(start: number, end: number): number {
    if (start - this.plainFrom >= MIN_STRETCH_BYTES) this.send(start);
    this.plainFrom = end;
    return end;
  }

  private send(end: number): void {
    const { data, unsent, plainFrom } = this;
    if (plainFrom > unsent) this.sink.emulate(data.subarray(unsent, plainFrom), false);
    if (end > plainFrom) this.sink.emulate(data.subarray(plainFrom, end), true);
    this.unsent = end;
    this.plainFrom = end;
  }
}
