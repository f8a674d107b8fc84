import { KiB } from "../protocol/limits.js";

/** Reading and scanning one holds up other terminals for about a millisecond. */
const BLOCK_BYTES = 256 * KiB;
const LF = 10;

/** A text that need not fit in memory. */
export interface Source {
  bytes: number;
  /** Fills the buffer from that offset, and resolves with how many bytes there were. */
  read(into: Buffer, offset: number): Promise<number>;
}

export interface Block {
  /** Whole lines, each with its line feed. Valid until the next read. */
  data: Buffer;
  /** The offset of the next block. */
  next: number;
  /** How much was cut off the end of a line that fills the whole block. */
  cutBytes: number;
}

/** Reads a source in blocks of whole lines, with one buffer. */
export class BlockReader {
  private readonly buffer: Buffer;

  constructor(readonly source: Source) {
    this.buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, source.bytes) + 1);
  }

  async read(offset: number): Promise<Block> {
    const { buffer, source } = this;
    const length = await source.read(buffer.subarray(0, Math.min(BLOCK_BYTES, source.bytes - offset)), offset);
    // A log that has shrunk meanwhile ends here.
    if (length === 0) return { data: buffer.subarray(0, 0), next: source.bytes, cutBytes: 0 };
    const whole = buffer.lastIndexOf(LF, length - 1) + 1;
    if (whole > 0) return { data: buffer.subarray(0, whole), next: offset + whole, cutBytes: 0 };
    buffer[length] = LF;
    const end = await this.lineEnd(offset + length);
    return { data: buffer.subarray(0, length + 1), next: end + 1, cutBytes: end - offset - length };
  }

  private async lineEnd(from: number): Promise<number> {
    const { source } = this;
    const buffer = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, source.bytes - from));
    for (let at = from; at < source.bytes; at += buffer.length) {
      const found = buffer.subarray(0, await source.read(buffer, at)).indexOf(LF);
      if (found >= 0) return Math.min(at + found, source.bytes);
    }
    return source.bytes;
  }
}
