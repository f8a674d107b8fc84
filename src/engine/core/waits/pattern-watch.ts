import { KiB } from "../../../protocol/limits.js";
import type { Pattern } from "../../../protocol/requests.js";
import { bounded, compile, type Matcher } from "../patterns.js";
import { visibleText } from "../terminal/echo.js";
import { freshRows } from "../terminal/fresh-rows.js";
import type { Wait } from "./wait.js";

/** One step of a search through a backlog, between which other terminals get their turn. */
const SLICE_BYTES = 512 * KiB;
/** A match is found if it is no longer than this, wherever the output was cut. */
const OVERLAP_BYTES = 8 * KiB;

export interface Match {
  index: number;
  match: string;
}

/** Looks for patterns in new output during one wait, reading each part of it about once. */
export class PatternWatch {
  private readonly matchers: Matcher[];
  private searchedTo: number;
  private revision = -1;
  /** The offset at which the output that counts ends, once that is known. */
  limit = Number.POSITIVE_INFINITY;

  /** `from` is an offset in the plain log. With `onScreen`, a full-screen program's standing picture counts too. */
  constructor(
    private readonly wait: Wait,
    private readonly patterns: Pattern[],
    private from: number,
    private readonly onScreen: boolean,
  ) {
    this.matchers = patterns.map(compile);
    this.searchedTo = from;
    wait.onRewrite = ({ offset }) => {
      this.from = Math.min(this.from, offset);
      this.searchedTo = Math.min(this.searchedTo, offset);
    };
  }

  /** Some output has not been searched yet, so no other cue may end the wait. */
  get behind(): boolean {
    const { end, progress } = this.wait.terminal;
    return this.searchedTo < Math.min(end.offset, this.limit) || this.revision !== progress.revision;
  }

  check(): Match | undefined {
    const { terminal } = this.wait;
    if (!this.behind || this.wait.midFrame) return undefined;
    const end = Math.min(terminal.end.offset, this.limit);
    // What is awaited after a flood is most often at its end.
    const early = this.revision < 0 && end - this.from > SLICE_BYTES ? this.inLog(end - OVERLAP_BYTES, end) : undefined;
    const start = Math.max(this.from, this.searchedTo - OVERLAP_BYTES);
    this.searchedTo = Math.min(end, this.searchedTo + SLICE_BYTES);
    this.revision = terminal.progress.revision;
    if (this.behind) this.wait.checkIn(0);
    const { display, lastInput } = terminal;
    const showing = this.limit > terminal.end.offset && (display.alternate || (this.onScreen && !lastInput));
    const found = early ?? this.inLog(start, this.searchedTo);
    return found ?? (showing ? this.first(this.screenText(), 0) : undefined);
  }

  /** After a line was entered, and always for `until`, only what is new counts. After keys, so does what stands. */
  private screenText(): string {
    const { display, lastInput } = this.wait.terminal;
    const screen = display.text;
    const before = lastInput?.screen;
    return before && (!this.onScreen || (lastInput.entered && before.typed[0])) ? freshRows(screen, before) : screen;
  }

  private inLog(start: number, end: number): Match | undefined {
    const { log, echo } = this.wait.terminal;
    const text = visibleText(log, start, end, echo.within(start, end));
    // A slice's first characters only give context, so that `^` does not match where it happens to begin.
    return text === "" ? undefined : this.first(text, start > this.from ? 4 : 0);
  }

  /** The earliest in the text wins, so that the result does not depend on how the output was cut. */
  private first(text: string, from: number): Match | undefined {
    const found = bounded(this.patterns, () => this.matchers.map((matcher) => matcher(text, from)));
    const earliest = Math.min(...found.map((each) => each?.at ?? Number.POSITIVE_INFINITY));
    const index = found.findIndex((each) => each?.at === earliest);
    return index < 0 ? undefined : { index, match: found[index]?.text ?? "" };
  }
}
