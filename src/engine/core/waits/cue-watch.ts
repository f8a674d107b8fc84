import type { ProbeResult } from "../../../protocol/keeper.js";
import type { Call } from "../call.js";
import type { Question } from "../terminal/cursor.js";
import { looksUnfinished } from "../terminal/full-screen.js";
import type { DetectedPrompt, Terminal } from "../terminal/terminal.js";
import { isBlindGuess, judge, type Verdict } from "./judge.js";
import { FINISHING } from "./settle-watch.js";
import { Wait } from "./wait.js";

/** A quick turn is over within this many probes, and a timer would only delay it. */
const EAGER_PROBES = 12;
/** After those, a probe waits for a pause in the output, or for this long. */
const PAUSE_MS = 2;
const BUSY_PROBE_MS = 100;
/** In silence the probes thin out, to an eighth of the time that it has lasted and at most this far apart. */
const SLOW_PROBE_MS = 250;
/** How long a reader's cue is held back while others in its group, such as the rest of a pipeline, are at work. */
const OTHERS_AT_WORK_MS = 500;
/** A program at work on a line may animate only its colours or its title, and change its text just once a second. */
const ANIMATED_MS = 1300;

/** Probes a terminal during one wait, as seldom as is safe. */
export class CueWatch {
  /** The result of the last probe. */
  probed: ProbeResult | undefined;
  private probes = 0;
  private probedAt = 0;
  private readingSince: number | undefined;
  private picture = { text: "", inputs: -1, since: 0 };

  /** `finishing`: the caller expects the command to end. */
  constructor(
    private readonly wait: Wait,
    private readonly finishing = false,
  ) {}

  async check(): Promise<DetectedPrompt | undefined> {
    const { wait } = this;
    const { terminal } = wait;
    if (terminal.spec.pipe || terminal.ended || terminal.behind) return undefined;
    const eager = this.probes < EAGER_PROBES;
    if (!eager && !wait.hasLasted(terminal.activeAt, PAUSE_MS) && !wait.hasLasted(this.probedAt, BUSY_PROBE_MS))
      return undefined;

    let verdict = await this.probe(false);
    // Where it is slow to learn whether anything runs, that is asked only when all else speaks for a guess.
    if (verdict?.evidence === "screen" && this.probed?.reading === "unknown") verdict = await this.probe(true);
    const working = eager && (this.probed?.runnable || this.probed?.pending);
    wait.checkIn(working ? 0 : wait.paced(Math.min(Math.max(1, terminal.quietMs / 8), SLOW_PROBE_MS)));
    if (!verdict || !this.probed) return undefined;
    const { cue, evidence } = verdict;
    const prompt = { cue, evidence, question: questionOf(terminal), seq: terminal.progress.seq };
    terminal.setPrompt(prompt);
    return prompt;
  }

  private async probe(thorough: boolean): Promise<Verdict | undefined> {
    const { wait } = this;
    const { terminal } = wait;
    const { call } = wait;
    const afterInput = call.probed?.seq === terminal.progress.seq ? call.probed.probe : undefined;
    call.probed = undefined;
    const taken = afterInput ?? (await terminal.program.probe(thorough));
    this.probed = taken?.result;
    this.probes++;
    this.probedAt = performance.now();
    if (!taken || !terminal.program.isCurrent(taken) || terminal.ended || terminal.behind || wait.midFrame)
      return undefined;
    const probe = taken.result;
    const verdict = judge(probe, terminal);
    this.readingSince = verdict && probe.reading === "alone" ? (this.readingSince ?? this.probedAt) : undefined;
    // A guess reads the screen, which must be the one that the probe was about.
    if (!verdict || (verdict.evidence === "screen" && probe.seq !== terminal.progress.seq)) return undefined;
    if (probe.runnable && !wait.hasLasted(this.readingSince ?? Number.POSITIVE_INFINITY, OTHERS_AT_WORK_MS))
      return undefined;
    const blind = this.finishing && verdict.evidence === "screen" && isBlindGuess(probe, terminal);
    const quietMs = blind ? FINISHING.quietMs : verdict.quietMs;
    return quietMs === 0 || wait.hasLasted(this.stillSince(), quietMs) ? verdict : undefined;
  }

  /** Some full-screen programs draw the same picture many times a second, which is as good as silence. */
  private stillSince(): number {
    const { display, activeAt, progress, lastInput } = this.wait.terminal;
    if (!display.alternate) return activeAt;
    const text = display.text;
    if (text !== this.picture.text || progress.inputs !== this.picture.inputs) {
      this.picture = { text, inputs: progress.inputs, since: activeAt };
    }
    const submitted = lastInput?.entered && lastInput.screen?.typed[0];
    return submitted ? Math.min(activeAt, this.picture.since + ANIMATED_MS) : this.picture.since;
  }
}

function questionOf(terminal: Terminal): Question {
  const { progress, shell, display } = terminal;
  const turn = `${progress.inputs} ${shell?.state.prompts ?? 0}`;
  // The alternate screen has no lines in the log. Once it is finished it asks anew, in case the first guess was early.
  if (display.alternate) return { turn, line: looksUnfinished(terminal) ? undefined : -1 };
  const asks = shell?.state.phase !== "untouched" && display.beforeCursor.trim() !== "";
  return { turn, line: asks ? display.transcript.cursorLine : undefined };
}

/** Brings the terminal's prompt up to date, waiting for one at most that long. It tells no caller of it. */
export async function detectPrompt(terminal: Terminal, call: Call, ms: number): Promise<void> {
  if (terminal.lifecycle === "starting") return;
  const wait = new Wait(terminal, call, performance.now() + ms);
  const cues = new CueWatch(wait);
  const found = await wait.until(
    async () => (await cues.check()) ?? (terminal.ended || terminal.control ? null : undefined),
  );
  if (!found && cues.probed?.reading === "no") terminal.setPrompt(undefined);
}

/** A question is new after input, and when a prompt is drawn anew. Other output, as from a background job, asks nothing. */
export function isNew({ question }: DetectedPrompt, reported: Question | undefined): boolean {
  return question.turn !== reported?.turn || (question.line !== undefined && question.line !== reported.line);
}
