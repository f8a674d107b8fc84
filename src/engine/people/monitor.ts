import type { ProbeResult } from "../../protocol/keeper.js";
import { type Call, Cancellation } from "../call.js";
import type { KeeperLink } from "../keeper-link.js";
import type { Registry } from "../registry.js";
import type { Terminal } from "../terminal/terminal.js";
import { CueWatch } from "../waits/cue-watch.js";
import { SurveyWatch } from "../waits/survey-watch.js";
import { Wait, Waiting } from "../waits/wait.js";

/** After its output, a terminal is looked at once a guess could hold, and again once a doubtful one could. */
const LOOKS_MS = [200, 1200];
/** Besides, one terminal this often: a program can open a port or start to read without a word. */
const ROUND_MS = 1000;
/** While some terminal has one of those looks to come. Otherwise the round is all that wakes the engine. */
const ACTIVE_MS = 250;

interface Looked {
  seq: number;
  /** How many of the looks after output it has had. */
  count: number;
  at: number;
}

/** Learns the cues and ports of terminals that no agent is waiting on, at a cost that does not grow with their number. */
export class Monitor {
  private readonly looked = new WeakMap<Terminal, Looked>();
  private roundAt = 0;

  constructor(
    private readonly registry: Registry,
    private readonly keeper: KeeperLink,
  ) {}

  /** Resolves when the stamp is no longer `after`, or time is up. */
  async awaitChange(call: Call, stamp: () => string, after: string | undefined): Promise<void> {
    // The first answer decides which terminal a hub selects, so it has to know which ones wait for input.
    if (after === undefined) return this.glance(call);
    const wait = new Waiting(this.registry.watchers, call);
    await wait.until(async () => {
      wait.checkIn(await this.refresh(call));
      return stamp() !== after || undefined;
    });
  }

  /** Resolves with how soon to call it again. */
  private async refresh(call: Call): Promise<number> {
    const live = this.live();
    const due = new Set(live.filter((terminal) => this.isDue(terminal)));
    for (const terminal of due) this.record(terminal).count = LOOKS_MS.filter((ms) => terminal.quietMs >= ms).length;
    const now = performance.now();
    if (live.length > 0 && now - this.roundAt >= ROUND_MS) {
      this.roundAt = now;
      // The longer a terminal has been quiet, the longer it can wait for its turn.
      const overdue = (terminal: Terminal): number => (now - this.record(terminal).at) / (terminal.quietMs + ROUND_MS);
      due.add(live.reduce((most, each) => (overdue(each) > overdue(most) ? each : most)));
    }
    for (const terminal of due) {
      this.record(terminal).at = performance.now();
      await new SurveyWatch(await this.probe(terminal, call), this.keeper).survey();
    }
    return live.some((terminal) => this.record(terminal).count < LOOKS_MS.length) ? ACTIVE_MS : ROUND_MS;
  }

  /** Learns only the cues, which is quick. */
  private async glance(call: Call): Promise<void> {
    const unseen = this.live().filter((terminal) => this.record(terminal).count < LOOKS_MS.length);
    await Promise.all(unseen.map((terminal) => this.probe(terminal, call)));
  }

  private live(): Terminal[] {
    return this.registry.all().filter(({ ended, pid }) => !ended && pid > 0);
  }

  private isDue(terminal: Terminal): boolean {
    const after = LOOKS_MS[this.record(terminal).count];
    return after !== undefined && terminal.quietMs >= after;
  }

  private record(terminal: Terminal): Looked {
    const known = this.looked.get(terminal);
    if (known?.seq === terminal.progress.seq) return known;
    const fresh = { seq: terminal.progress.seq, count: 0, at: known?.at ?? 0 };
    this.looked.set(terminal, fresh);
    return fresh;
  }

  private async probe(terminal: Terminal, call: Call): Promise<Wait> {
    const wait = new Wait(terminal, { ...call, signal: new Cancellation() }, 0);
    const cues = new CueWatch(wait, this.keeper);
    const sighting = await cues.check();
    if (!sighting && cues.facts?.reading === "no") terminal.sighting = undefined;
    if (sighting && isAtOwnPrompt(terminal, cues.facts)) sighting.evidence = "shell";
    return wait;
  }
}

/** A person's shell sends no marks. It is at its prompt when it waits for input itself, and not one of its jobs. */
function isAtOwnPrompt({ about, display }: Terminal, facts: ProbeResult | undefined): boolean {
  return about.personal === true && !about.within && facts?.rootInForeground === true && !display.alternate;
}
