import { KiB } from "../../../protocol/limits.js";
import type { LogFile } from "../../../store/log-file.js";
import { findEcho, type Range, type Typed } from "./echo-match.js";

/** How far past an input its echo is looked for, beyond its own length. */
const SEARCH_BYTES = 16 * KiB;
const MAX_OPEN = 8;
/** Echo from this many turns back, which no reply has covered, shows after all. */
const MAX_RANGES = 256;

export interface EchoState {
  ranges: Range[];
  open: Typed[];
}

/** The parts of the plain log that replies and patterns leave out: echoes, and the prompts that they answered. */
export class Echo {
  /** The last search. A reply and the input after it make the same one. */
  private found: { typed: Typed; writes: number; drawnBy?: number; ranges: Range[] } | undefined;

  constructor(
    private readonly log: LogFile,
    readonly state: EchoState = { ranges: [], open: [] },
  ) {}

  /** The same without any typed text, which is never stored. */
  get settledState(): EchoState {
    return { ranges: [...this.state.ranges, ...this.state.open.flatMap((typed) => this.find(typed))], open: [] };
  }

  add(typed: Typed): void {
    // Once the program asks again, it has echoed all that came before.
    this.settle(typed.asked ? 0 : MAX_OPEN - 1);
    this.state.open.push(typed);
  }

  /** A shell has drawn all of the last input, and starts to run it. */
  commandRuns(offset: number): void {
    const last = this.state.open.at(-1);
    if (last && !last.byTerminal) last.drawnBy ??= offset;
  }

  hide(range: Range): void {
    const { ranges } = this.state;
    if (ranges.push(range) > MAX_RANGES) ranges.shift();
  }

  /** The hidden parts between two offsets, in order and apart. */
  within(from: number, to: number): Range[] {
    const open = this.state.open.filter((typed) => typed.from < to && this.reach(typed) > from);
    const all = [...this.state.ranges.filter((range) => range[1] > from), ...open.flatMap((typed) => this.find(typed))];
    const merged: Range[] = [];
    for (const [start, end] of all.filter(([start, end]) => end > from && start < to).sort((a, b) => a[0] - b[0])) {
      const last = merged.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], Math.min(end, to));
      else merged.push([Math.max(start, from), Math.min(end, to)]);
    }
    return merged;
  }

  private settle(keep: number): void {
    const { open } = this.state;
    for (const typed of open.splice(0, Math.max(0, open.length - keep)))
      for (const range of this.find(typed)) this.hide(range);
  }

  private reach({ from, prompt, lines }: Typed): number {
    return from + SEARCH_BYTES + lines.reduce((sum, line) => sum + 3 * (line.length + Math.min(prompt.length, 80)), 0);
  }

  private find(typed: Typed): Range[] {
    const { found, log } = this;
    if (found?.typed === typed && found.writes === log.writes && found.drawnBy === typed.drawnBy) return found.ranges;
    const ranges: Range[] = [];
    for (const range of findEcho(typed, this.log.read(typed.from, this.reach(typed)).toString())) {
      const last = ranges.at(-1);
      if (last && range[0] >= last[0] && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
      else ranges.push(range);
    }
    this.found = { typed, writes: log.writes, drawnBy: typed.drawnBy, ranges };
    return ranges;
  }
}

/** The log's text between two offsets, less the hidden parts. */
export function visibleText(log: LogFile, from: number, to: number, hidden: Range[]): string {
  const parts: Buffer[] = [];
  let at = from;
  for (const [start, end] of [...hidden, [to, to] as Range]) {
    if (Math.min(start, to) > at) parts.push(log.read(at, Math.min(start, to)));
    at = Math.max(at, end);
  }
  return Buffer.concat(parts).toString();
}
