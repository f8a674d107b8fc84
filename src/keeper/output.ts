import type { Readable } from "node:stream";
import { CHANCE_BYTES, Masker } from "../masking/masker.js";
import { RedrawMasker } from "../masking/redraw-masker.js";
import type { Child } from "../platform/types/keeper.js";
import { KiB } from "../protocol/limits.js";
import type { Secret } from "../protocol/secrets.js";

/** A read this large means that the program writes faster than anyone reads along, so its output may wait for more. */
const BULK_BYTES = 2 * KiB;
const BATCH_BYTES = 120 * KiB;
const BATCH_MS = 2;
/** Other terminals wait while one is read, and a terminal can take 30 ms to deliver a whole batch of short lines. */
const READ_MS = 0.5;

/**
 * How long output that could be the start of a secret waits for the rest. A few characters are most likely a
 * coincidence, and should show soon.
 */
const SHORT_HOLD = { bytes: CHANCE_BYTES, ms: 500, atPromptMs: 100 };
const LONG_HOLD_MS = 5000;
/** What follows a keystroke this closely is its echo, and a person is waiting to see it. */
const ECHO_MS = 20;

/** All programs share it, since each batch is copied out before the next read. */
const readBuffer = Buffer.allocUnsafe(128 * KiB);

export interface OutputSink {
  output(data: Buffer, masked: number): void;
  /** No process holds the other end open any longer. */
  ended(): void;
}

/** Reads a program's output, masks it, and passes it on in batches. */
export class Output {
  private readonly stream: Readable;
  private readonly masker: Masker;
  private readonly redraws = new RedrawMasker();
  private batch: Buffer[] = [];
  private batchBytes = 0;
  private batchTimer: NodeJS.Timeout | undefined;
  private holdTimer: NodeJS.Timeout | undefined;
  private readAt = 0;
  private typedAt = Number.NEGATIVE_INFINITY;
  /** While this is above 0, small reads wait for a `flush`. */
  deferrals = 0;

  constructor(
    private readonly child: Child,
    secrets: Secret[],
    private readonly sink: OutputSink,
  ) {
    this.masker = new Masker(secrets);
    this.stream = child.openOutput(readBuffer, (length) => this.onRead(length));
    // A terminal whose last process has gone reports EIO where a pipe reports its end. Node takes a hang-up after a
    // short read for the end too, so the descriptor is read dry first.
    this.stream.on("error", () => {});
    this.stream.on("end", () => this.close());
    this.stream.on("close", () => {
      this.release();
      sink.ended();
    });
    this.stream.resume();
  }

  get hasUnsent(): boolean {
    return this.batchBytes > 0;
  }

  get open(): boolean {
    return !this.stream.destroyed;
  }

  addSecrets(secrets: Secret[]): void {
    if (secrets.length > 0) this.masker.add(secrets);
  }

  /** Masks a whole text that is not output, such as a process's command line. */
  maskText(text: string): string {
    return this.masker.maskText(text);
  }

  /** Call it just before input is written. */
  onInput(text: string): void {
    const typed = this.masker.patterns.filter((pattern) => text.includes(pattern.text));
    // What looks like the start of a secret in this echo is one, and must wait for the rest.
    this.typedAt = typed.length > 0 ? Number.NEGATIVE_INFINITY : performance.now();
    const masked = typed.length > 0 ? this.maskText(text) : text;
    const hidden = typed.filter((pattern) => masked.split(pattern.text).length < text.split(pattern.text).length);
    this.redraws.onInput(masked, hidden, () => !this.child.pty?.lineDiscipline().canonical);
  }

  /** Passes on all that the program has written so far, and tells whether any of it had not been read. */
  drain(maxBytes: number): boolean {
    const any = this.collect();
    for (let left = maxBytes; any && left > 0 && this.readMore(BATCH_BYTES); left -= BATCH_BYTES) this.flush();
    this.flush();
    return any;
  }

  /** Reads once, and tells whether that brought anything. */
  collect(): boolean {
    return this.readMore(this.batchBytes + 1);
  }

  /** Passes on what was held back as the possible start of a secret. */
  release(): void {
    this.flush();
    clearTimeout(this.holdTimer);
    if (this.masker.heldBytes > 0) this.pass(this.masker.release());
  }

  /** Does the same if that text is probably the end of a prompt. */
  releaseIfStale(): void {
    if (this.masker.heldBytes <= SHORT_HOLD.bytes && performance.now() - this.readAt > SHORT_HOLD.atPromptMs)
      this.release();
  }

  pause(): void {
    this.stream.pause();
  }

  resume(): void {
    this.stream.resume();
  }

  close(): void {
    this.drain(readBuffer.length);
    this.stream.destroy();
  }

  private onRead(length: number): void {
    if (length >= BULK_BYTES) this.readMore(BATCH_BYTES, performance.now() + READ_MS, length);
    else this.take(length);
    if (this.batchBytes >= BATCH_BYTES || (this.batchBytes < BULK_BYTES && !this.deferrals)) this.flush();
    else if (!this.deferrals) this.batchTimer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  /** Reads until the batch has that size, and tells whether it got there. The read buffer has `already` bytes of it. */
  private readMore(batchBytes: number, deadline = Number.POSITIVE_INFINITY, already = 0): boolean {
    let filled = already;
    while (this.batchBytes + filled < batchBytes && this.open && performance.now() < deadline) {
      const length = this.child.readOutput(filled > 0 ? readBuffer.subarray(filled) : readBuffer);
      if (length <= 0) break;
      filled += length;
    }
    if (filled > 0) this.take(filled);
    return this.batchBytes >= batchBytes;
  }

  private pass(data: Buffer): void {
    this.sink.output(this.redraws.mask(data), this.masker.takeCount());
  }

  private take(length: number): void {
    this.batch.push(Buffer.from(readBuffer.subarray(0, length)));
    this.batchBytes += length;
  }

  flush(): void {
    clearTimeout(this.batchTimer);
    this.batchTimer = undefined;
    if (this.batchBytes === 0) return;
    const data = this.masker.push(this.batch.length === 1 ? (this.batch[0] as Buffer) : Buffer.concat(this.batch));
    this.batch = [];
    this.batchBytes = 0;
    this.readAt = performance.now();
    if (data.length > 0) this.pass(data);
    clearTimeout(this.holdTimer);
    const held = this.masker.heldBytes;
    if (held === 0) return;
    const shortMs = this.readAt - this.typedAt < ECHO_MS ? 1 : SHORT_HOLD.ms;
    this.holdTimer = setTimeout(() => this.release(), held <= SHORT_HOLD.bytes ? shortMs : LONG_HOLD_MS);
  }
}
