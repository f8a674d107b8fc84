import type { Span } from "../store/log-file.js";
import type { Pages } from "./timing.js";

/** Reads a raw log forwards by the offsets of the whole output, of which its file may hold only some spans. */
export class RawReader {
  private readonly spans: Span[];
  private offset = 0;
  private page: Buffer = Buffer.alloc(0);
  private pageAt = 0;

  constructor(
    private readonly pages: Pages,
    spans: Span[],
  ) {
    // The last span has grown since it was noted.
    this.spans = spans.map((span) => (span === spans.at(-1) ? { ...span, end: Number.POSITIVE_INFINITY } : span));
  }

  /** The next piece of output before `end`: its bytes, or how many are missing. Nothing once `end` is reached. */
  async next(end: number): Promise<Buffer | number | undefined> {
    const { offset } = this;
    if (offset >= end) return undefined;
    const span = this.spans.find((each) => each.end > offset) as Span;
    if (span.start > offset) return this.skipTo(Math.min(span.start, end));
    const at = span.at + offset - span.start;
    if (at >= this.pageAt + this.page.length) [this.page, this.pageAt] = [await this.pages(at), at];
    const stop = Math.min(span.end, end);
    const piece = this.page.subarray(at - this.pageAt, at - this.pageAt + stop - offset);
    this.offset += piece.length;
    // A full disk leaves the file shorter than the timing says.
    return piece.length > 0 ? piece : this.skipTo(stop);
  }

  private skipTo(offset: number): number {
    const missing = offset - this.offset;
    this.offset = offset;
    return missing;
  }
}
