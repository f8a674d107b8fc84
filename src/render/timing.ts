// Reads the timing log that keeper/raw-log.ts writes.
import type { Span } from "../store/log-file.js";

/** The bytes of a log's file from an offset on, as many as come at once. None at its end. */
export type Pages = (at: number) => Promise<Buffer>;

export type Entry =
  | { kind: "output"; ms: number; end: number }
  | { kind: "resize"; ms: number; size: string }
  | { kind: "spans"; ms: number; spans: Span[] }
  | { kind: "end"; ms: number }
  /** Entries were dropped here. */
  | { kind: "gap"; ms: number };

/** The entries of the log's first `bytes`, a page at a time. Their times never go back, even if the clock did. */
export async function* entriesOf(pages: Pages, bytes: number): AsyncGenerator<Entry[]> {
  let rest = "";
  let ms = 0;
  for (let at = 0; at < bytes; ) {
    const page = (await pages(at)).subarray(0, bytes - at);
    if (page.length === 0) return;
    at += page.length;
    const lines = (rest + page.toString("latin1")).split("\n");
    rest = lines.pop() as string;
    yield lines.flatMap((line): Entry | [] => {
      if (line.startsWith("[termcue:")) return { kind: "gap", ms };
      const [, time, end, cols, rows, spans] = /^(-?\d+) (?:o (\d+)|r (\d+) (\d+)|s (\[\{.*\}\])|e)$/.exec(line) ?? [];
      if (time === undefined) return [];
      ms = Math.max(ms, Number(time));
      if (end) return { kind: "output", ms, end: Number(end) };
      if (cols) return { kind: "resize", ms, size: `${cols}x${rows}` };
      return spans ? { kind: "spans", ms, spans: JSON.parse(spans) } : { kind: "end", ms };
    });
  }
}
