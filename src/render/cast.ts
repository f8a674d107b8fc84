// Turns a terminal's raw and timing logs into asciicast v2: https://docs.asciinema.org/manual/asciicast/v2/
import { StringDecoder } from "node:string_decoder";
import { KiB } from "../protocol/limits.js";
import { PALETTE, THEME } from "../protocol/palette.js";
import type { Results } from "../protocol/requests.js";
import type { Exported } from "../protocol/types.js";
import type { Span } from "../store/log-file.js";
import { RawReader } from "./raw-reader.js";
import { entriesOf, type Pages } from "./timing.js";

const FLUSH_CHARS = 256 * KiB;
/** Ends an escape sequence that a gap cut short, and any colours. */
const AFTER_GAP = "\x18\x1b[0m";

export type Source = Results["recording"] & { raw: Pages; timing: Pages };
type Write = (text: string) => Promise<void>;

export async function writeCast(source: Source, write: Write): Promise<Omit<Exported, "name" | "file">> {
  const { spans, durationMs, sizeLost } = await findSpans(source);
  const cast = new Cast(source, durationMs, write);
  const raw = new RawReader(source.raw, spans);
  let untimed = false;
  for await (const entries of entriesOf(source.timing, source.timingBytes)) {
    for (const entry of entries) {
      if (entry.kind === "resize") cast.resize(entry.ms, entry.size);
      else if (entry.kind === "gap") {
        untimed = true;
        cast.event(entry.ms, "m", "termcue: the timing of the next output is missing");
        if (sizeLost) cast.resize(entry.ms, `${source.info.cols}x${source.info.rows}`);
      } else if (entry.kind === "output") {
        for (let piece = await raw.next(entry.end); piece; piece = await raw.next(entry.end)) {
          if (typeof piece === "number") cast.skip(piece);
          else cast.output(entry.ms, piece);
          await cast.flush(FLUSH_CHARS);
        }
      }
    }
    await cast.flush(FLUSH_CHARS);
  }
  cast.finish(durationMs);
  await cast.flush(0);
  return { durationMs, missingBytes: cast.missingBytes, timingComplete: !untimed };
}

/** What only the end of the timing log tells. `sizeLost`: the last resize may be among the dropped entries. */
async function findSpans(source: Source): Promise<{ spans: Span[]; durationMs: number; sizeLost: boolean }> {
  const found = { spans: [{ start: 0, end: 0, at: 0 }], durationMs: 0, sizeLost: false };
  for await (const entries of entriesOf(source.timing, source.timingBytes)) {
    for (const entry of entries) {
      found.durationMs = entry.ms;
      if (entry.kind === "spans") found.spans = entry.spans;
      if (entry.kind === "gap" || entry.kind === "resize") found.sizeLost = entry.kind === "gap";
    }
  }
  return found;
}

/** The lines of a cast, on their way to its file. */
class Cast {
  missingBytes = 0;
  /** Missing bytes that the cast does not mention yet. */
  private untold = 0;
  private readonly decoder = new StringDecoder("utf8");
  private pending: string;
  private size: string;

  constructor(
    private readonly source: Source,
    durationMs: number,
    private readonly write: Write,
  ) {
    const { info, firstSize } = source;
    this.size = `${firstSize.cols}x${firstSize.rows}`;
    // The command is left out: casts get shared, and a command line may hold a secret that its output does not.
    const header = {
      version: 2,
      width: firstSize.cols,
      height: firstSize.rows,
      title: info.name,
      timestamp: Math.floor(info.createdAt / 1000),
      duration: durationMs / 1000,
      env: { TERM: "xterm-256color" },
      theme: { fg: THEME.foreground, bg: THEME.background, palette: PALETTE.slice(0, 16).join(":") },
    };
    this.pending = `${JSON.stringify(header)}\n`;
  }

  event(ms: number, code: "o" | "r" | "m", data: string): void {
    this.pending += `${JSON.stringify([ms / 1000, code, data])}\n`;
  }

  resize(ms: number, size: string): void {
    if (size !== this.size) this.event(ms, "r", size);
    this.size = size;
  }

  /** The decoder holds back the start of a character until the rest comes. */
  output(ms: number, data: Buffer): void {
    this.tellOfGap(ms);
    const text = this.decoder.write(data);
    // On a pipe no terminal driver has added the carriage returns.
    if (text) this.event(ms, "o", this.source.pipe ? text.replaceAll("\n", "\r\n") : text);
  }

  skip(bytes: number): void {
    this.untold += bytes;
    this.missingBytes += bytes;
  }

  /** A player stops at the last event, so one that may be empty keeps the silence before the end. */
  finish(ms: number): void {
    this.tellOfGap(ms);
    this.event(ms, "o", this.source.info.status === "exited" ? this.decoder.end() : "");
  }

  async flush(atLeast: number): Promise<void> {
    if (this.pending.length < atLeast) return;
    await this.write(this.pending);
    this.pending = "";
  }

  private tellOfGap(ms: number): void {
    if (this.untold === 0) return;
    const note = `termcue: ${this.untold} bytes of output are missing here`;
    this.event(ms, "m", note);
    this.event(ms, "o", `${this.decoder.end()}${AFTER_GAP}\r\n[${note}]\r\n`);
    this.untold = 0;
  }
}
