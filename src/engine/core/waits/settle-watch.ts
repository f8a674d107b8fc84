// Tells when a program has printed something new and gone idle. docs/cues.md gives the reasoning.
import { KiB } from "../../../protocol/limits.js";
import { firstUnread, skipped } from "../terminal/cursor.js";
import { visibleText } from "../terminal/echo.js";
import { PAUSE_MS } from "../terminal/progress.js";
import type { DetectedPrompt } from "../terminal/terminal.js";
import { hasPromptSign } from "./judge.js";
import type { StatsWatch } from "./stats-watch.js";
import type { Wait } from "./wait.js";

/** How long the output must have been quiet, and the processes idle. */
const ROUND = { quietMs: PAUSE_MS, idleMs: 300 };
/** The same for a command that is expected to end. A browser holds watches, so a test that drives one looks like a watcher. */
export const FINISHING = { quietMs: 10_000, idleMs: 3000 };
/** The caller may have edited a file just before the wait, and the watcher may not have noticed yet. */
const HOLD_MS = 1000;
/** Some watchers announce a change on one thread, and act on it when another wakes from a sleep of up to a second. */
const SLEEPER_QUIET_MS = 1200;
/** More unread output than this is new without a look at it. */
const LOOK_BYTES = 16 * KiB;

/** Follows a program's rounds of work during one wait. */
export class SettleWatch {
  /** `asked`: the caller waits for the condition `settled`, and so takes any program for a watcher. */
  constructor(
    private readonly wait: Wait,
    private readonly stats: StatsWatch,
    private readonly finishing: boolean,
    private readonly asked: boolean,
  ) {}

  /** Once a round is over, tells whether the program is known to run on, or may only have paused. */
  async check(): Promise<"settled" | "paused" | undefined> {
    const { wait, stats } = this;
    // A call that waits on many terminals looks at each seldom, and a round that is over already should not wait for that.
    if (!stats.latest && this.isHeld && (this.asked || wait.terminal.isService) && this.hasNews()) await stats.sample();
    stats.thorough = wait.hasLasted(this.dueAt(), 0) && !wait.midFrame && this.hasNews();
    if (!stats.thorough || !(await stats.confirms(this.dueAt)) || !this.hasNews()) return undefined;
    return this.asked || this.runsOn ? "settled" : "paused";
  }

  /** A watcher that takes keys looks like a prompt whenever it pauses, even before it has noticed an edit. */
  overrules({ cue, evidence }: DetectedPrompt): boolean {
    if (cue !== "input" || evidence !== "screen") return false;
    const { isService, display } = this.wait.terminal;
    return this.asked || (isService && this.runsOn && !this.typed && !hasPromptSign(display.beforeCursor));
  }

  /** By the last sample, it is a watcher or a server with nothing to do. */
  get isResting(): boolean {
    const { terminal } = this.wait;
    const isWatcher = this.asked || terminal.isService || (this.runsOn && !this.finishing);
    return isWatcher && terminal.quietMs >= ROUND.quietMs && this.stats.idleSince <= performance.now() - ROUND.idleMs;
  }

  /** The last input was this call's. */
  private get typed(): boolean {
    return this.wait.terminal.progress.inputKeys.at(-1) === this.wait.call.key;
  }

  /** Nothing has happened since the wait began. */
  private get isHeld(): boolean {
    return this.wait.terminal.activeAt < this.wait.call.startedAt;
  }

  private get runsOn(): boolean {
    const { shell, isService } = this.wait.terminal;
    // What a shell has in the background says nothing about the shell.
    return (!shell || shell.state.phase === "running") && (isService || !!this.stats.latest?.work.watchesFiles);
  }

  private readonly dueAt = (): number => {
    const { terminal, call } = this.wait;
    const { activeAt, lastInput } = terminal;
    // A line that answers a prompt is a command too, even if the REPL that runs it watches files or has a port.
    const answered = this.typed && !!lastInput?.prompt?.trim();
    const { quietMs, idleMs } = !this.asked && (this.finishing || answered) ? FINISHING : ROUND;
    const held = this.isHeld ? call.startedAt + HOLD_MS : 0;
    const { idleSince, sleeps, pidsChanged } = this.stats;
    const mayAct = sleeps && !pidsChanged ? activeAt + SLEEPER_QUIET_MS : 0;
    return Math.max(activeAt + quietMs, idleSince + idleMs, held, mayAct);
  };

  /** It goes by the reply cursor, so that a round whose reply was lost is news again. */
  private hasNews(): boolean {
    const { cursors, display, progress, log, echo, end } = this.wait.terminal;
    const cursor = cursors.of(this.wait.call.caller.owner);
    // What is drawn on the alternate screen has no lines in the log.
    if (display.alternate) return cursor.seq < progress.seq;
    const [from, to] = [firstUnread(cursor).offset, end.offset];
    if (to <= from) return false;
    const hidden = skipped(cursor, to, echo.within(from, to));
    const bytes = hidden.reduce((left, [start, stop]) => left - (stop - start), to - from);
    return bytes > LOOK_BYTES || /\S/.test(visibleText(log, from, to, hidden));
  }
}
