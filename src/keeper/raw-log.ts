import type { Size } from "../protocol/keeper.js";
import type { StateFolder } from "../store/folders.js";
import { LOG_BYTES, LogFile } from "../store/log-file.js";

/**
 * A program's output as it came, and beside it when. Each line of the timing file after the first is milliseconds since
 * the start, then `o END` (output up to that offset), `r COLS ROWS`, `s JSON` (which spans the raw file now holds)
 * or `e` (the end).
 */
export class RawLog {
  private readonly raw: LogFile;
  private readonly timing: LogFile;
  private readonly startedAt = Date.now();
  private spans = 1;

  constructor(folder: StateFolder, id: string, size: Size | undefined) {
    this.raw = new LogFile(folder.logFile(id, "raw"));
    this.timing = new LogFile(folder.logFile(id, "timing"));
    this.raw.append(Buffer.alloc(0));
    this.timing.append(Buffer.from(`${JSON.stringify({ version: 1, startedAt: this.startedAt, ...size })}\n`));
  }

  get failed(): boolean {
    return this.raw.failed;
  }

  output(data: Buffer): void {
    this.raw.append(data);
    this.stamp(`o ${this.raw.size}`);
    if (this.raw.fileBytes > LOG_BYTES) this.trim();
    else if (this.raw.failed && this.raw.state.spans.length !== this.spans) this.stampSpans();
  }

  resize({ cols, rows }: Size): void {
    this.stamp(`r ${cols} ${rows}`);
  }

  trim(keepBytes?: number): void {
    this.raw.trim(keepBytes);
    this.timing.trim(keepBytes);
    this.stampSpans();
  }

  /** Both files are open for as long as the program lives, so nothing is lost when they are deleted. */
  restore(): void {
    this.raw.restore();
    this.timing.restore();
  }

  /** The last entry also dates the end, from which the logs' age counts. */
  close(): void {
    this.stamp("e");
    this.raw.close();
    this.timing.close();
  }

  private stampSpans(): void {
    const { spans } = this.raw.state;
    this.spans = spans.length;
    this.stamp(`s ${JSON.stringify(spans)}`);
  }

  private stamp(entry: string): void {
    this.timing.append(Buffer.from(`${Date.now() - this.startedAt} ${entry}\n`));
    if (this.timing.fileBytes <= LOG_BYTES / 2) return;
    this.timing.trim();
    if (this.spans > 1 && !entry.startsWith("s")) this.stampSpans();
  }
}
