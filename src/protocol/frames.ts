import { TermcueError } from "./errors.js";
import { MiB } from "./limits.js";

/** On the wire: two 32-bit lengths, then that much JSON, then that many raw bytes. */
export interface Frame {
  head: unknown;
  body: Buffer;
}

const PREFIX = 8;
export const NO_BODY: Buffer = Buffer.alloc(0);

/** With `bodyFollows`, the caller sends the body itself. */
export function encodeFrame(head: unknown, body: Uint8Array = NO_BODY, bodyFollows = false): Buffer {
  const json = JSON.stringify(head);
  const length = Buffer.byteLength(json);
  const frame = Buffer.allocUnsafe(PREFIX + length + (bodyFollows ? 0 : body.length));
  frame.writeUInt32BE(length, 0);
  frame.writeUInt32BE(body.length, 4);
  frame.write(json, PREFIX);
  if (!bodyFollows) frame.set(body, PREFIX + length);
  return frame;
}

/** Cuts a byte stream into frames. Throws on one that is too long or not JSON. */
export class FrameDecoder {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = PREFIX;

  constructor(private readonly maxBytes: number) {}

  push(chunk: Buffer, onFrame: (frame: Frame) => void): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return;
    let data = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    for (;;) {
      this.needed = data.length < PREFIX ? PREFIX : PREFIX + data.readUInt32BE(0) + data.readUInt32BE(4);
      if (this.needed > this.maxBytes + PREFIX) throw tooLong(this.maxBytes);
      if (data.length < this.needed) break;
      const bodyStart = PREFIX + data.readUInt32BE(0);
      onFrame({
        head: JSON.parse(data.toString("utf8", PREFIX, bodyStart)),
        body: data.subarray(bodyStart, this.needed),
      });
      data = data.subarray(this.needed);
    }
    this.chunks = data.length > 0 ? [data] : [];
    this.buffered = data.length;
  }
}

export function tooLong(maxBytes: number): TermcueError {
  return new TermcueError("resourceLimit", `The request is over ${maxBytes / MiB} MiB. Pass large data in a file.`);
}
