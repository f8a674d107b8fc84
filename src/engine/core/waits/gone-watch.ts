import type { Pattern } from "../../../protocol/requests.js";
import { bounded, compile, type Matcher } from "../patterns.js";
import type { Wait } from "./wait.js";

/** A program may erase its line a moment before it draws the same text again. */
const ABSENT_MS = 150;
/** A text that was never seen may be about to show, as a spinner does just after a start or an input. */
const NEVER_SEEN_MS = 1000;
/** Each look draws the screen, which a flood should not pay for at every event. */
const LOOK_MS = 20;

/** Waits for a text to leave the screen. */
export class GoneWatch {
  private readonly matcher: Matcher;
  private absentSince: number | undefined;
  private seen = false;
  private lookedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly wait: Wait,
    private readonly pattern: Pattern,
  ) {
    this.matcher = compile(pattern);
  }

  check(): boolean {
    const { wait } = this;
    const { terminal } = wait;
    if (wait.midFrame || (!terminal.ended && !wait.hasLasted(this.lookedAt, LOOK_MS))) return false;
    this.lookedAt = performance.now();
    const showing = bounded([this.pattern], () => this.matcher(terminal.display.text, 0)) !== undefined;
    this.seen ||= showing;
    this.absentSince = showing ? undefined : (this.absentSince ?? this.lookedAt);
    if (this.absentSince === undefined) return false;
    return terminal.ended || wait.hasLasted(this.absentSince, this.seen ? ABSENT_MS : NEVER_SEEN_MS);
  }

  /** The text is off the screen, or may be, so no other cue may end the wait yet. */
  get undecided(): boolean {
    const { activeAt, ended } = this.wait.terminal;
    return !ended && (this.absentSince !== undefined || (this.lookedAt < activeAt && !this.wait.midFrame));
  }
}
