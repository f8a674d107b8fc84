import type { ProbeResult } from "../../protocol/keeper.js";
import type { KeeperLink } from "../keeper-link.js";
import type { Question } from "../terminal/cursor.js";
import { looksUnfinished } from "../terminal/full-screen.js";
import type { Sighting, Terminal } from "../terminal/terminal.js";
import { judge, type Verdict } from "./judge.js";
import type { Wait } from "./wait.js";

/** A quick turn is over within this many probes, and a timer would only delay it. */
const EAGER_PROBES = 12;
/** After those, a probe waits for a pause in the output, or for this long. */
const PAUSE_MS = 2;
const BUSY_PROBE_MS = 100;
/** In silence the probes thin out, to an eighth of the time that it has lasted and at most this far apart. */
const SLOW_PROBE_MS = 250;
/** How long a reader's cue is held back while others in its group, such as the rest of a pipeline, are at work. */
const OTHERS_AT_WORK_MS = 500;

/** Probes a terminal during one wait, as seldom as is safe. */
export class CueWatch {
  facts: ProbeResult | undefined;
  private probes = 0;
  private probedAt = 0;
  private readingSince: number | undefined;
  private picture = { text: "", inputs: -1, since: 0 };

  constructor(
    private readonly wait: Wait,
    private readonly keeper: KeeperLink,
  ) {}

  async check(): Promise<Sighting | undefined> {
    const { wait } = this;
    const { terminal } = wait;
    if (terminal.about.pipe || terminal.ended || terminal.behind) return undefined;
    const eager = this.probes < EAGER_PROBES;
    if (!eager && !wait.hasLasted(terminal.activeAt, PAUSE_MS) && !wait.hasLasted(this.probedAt, BUSY_PROBE_MS))
      return undefined;

    let verdict = await this.probe(false);
    // Where it is slow to learn whether anything runs, that is asked only when all else speaks for a guess.
    if (verdict?.evidence === "screen" && this.facts?.reading === "unknown") verdict = await this.probe(true);
    const working = eager && (this.facts?.runnable || this.facts?.pending);
    wait.checkIn(working ? 0 : Math.min(Math.max(1, terminal.quietMs / 8), SLOW_PROBE_MS));
    if (!verdict || !this.facts) return undefined;
    const { cue, evidence } = verdict;
    terminal.sighting = { cue, evidence, question: questionOf(terminal), seq: terminal.progress.seq };
    return terminal.sighting;
  }

  private async probe(thorough: boolean): Promise<Verdict | undefined> {
    const { wait } = this;
    const { terminal } = wait;
    const probed = wait.call.probed?.seq === terminal.progress.seq ? wait.call.probed : undefined;
    const { sent } = probed ?? terminal;
    wait.call.probed = undefined;
    const facts =
      probed?.facts ?? (await this.keeper.ask("probe", { id: terminal.id, thorough }).catch(() => undefined));
    this.facts = facts;
    this.probes++;
    this.probedAt = performance.now();
    // What was sent meanwhile, such as the answer to a query, is what the program was waiting for.
    if (!facts || terminal.sent !== sent || terminal.ended || terminal.behind || wait.midFrame) return undefined;
    const verdict = judge(facts, terminal);
    this.readingSince = verdict && facts.reading === "alone" ? (this.readingSince ?? this.probedAt) : undefined;
    // A guess reads the screen, which must be the one that the facts are about.
    if (!verdict || (verdict.evidence === "screen" && facts.seq !== terminal.progress.seq)) return undefined;
    if (facts.runnable && !wait.hasLasted(this.readingSince ?? Number.POSITIVE_INFINITY, OTHERS_AT_WORK_MS))
      return undefined;
    return verdict.quietMs === 0 || wait.hasLasted(this.stillSince(), verdict.quietMs) ? verdict : undefined;
  }

  /** Some full-screen programs draw the same picture many times a second, which is as good as silence. */
  private stillSince(): number {
    const { display, activeAt, progress } = this.wait.terminal;
    if (!display.alternate) return activeAt;
    const text = display.text;
    if (text !== this.picture.text || progress.inputs !== this.picture.inputs) {
      this.picture = { text, inputs: progress.inputs, since: activeAt };
    }
    return this.picture.since;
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

/** A question is new after input, and when a prompt is drawn anew. Other output, as from a background job, asks nothing. */
export function isNew({ question }: Sighting, reported: Question | undefined): boolean {
  return question.turn !== reported?.turn || (question.line !== undefined && question.line !== reported.line);
}
