import type { ProbeResult } from "../../protocol/keeper.js";
import type { Call } from "../core/call.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { CueWatch } from "../core/waits/cue-watch.js";
import { StatsWatch } from "../core/waits/stats-watch.js";
import { Wait, type Waiting } from "../core/waits/wait.js";

/** After its output, a terminal is looked at once a guess could hold, and again once a doubtful one could. */
const LOOKS_MS = [200, 1200];
/** Besides, one terminal this often: a program can open a port or start to read without a word. */
const ROUND_MS = 1000;
/** While some terminal has one of those looks to come. Otherwise the round is all that wakes the engine. */
const ACTIVE_MS = 250;

interface ProbeHistory {
  seq: number;
  /** How many of the looks after output it has had. */
  count: number;
  at: number;
}

/** Learns the cues and ports of terminals that no agent is waiting on, at a cost that does not grow with their number. */
export class Monitor {
  private readonly histories = new WeakMap<Terminal, ProbeHistory>();
  private roundAt = 0;

  constructor(private readonly registry: Registry) {}

  /** Resolves when the stamp is no longer `after`, or time is up. `wait` may wake for other changes than the terminals'. */
  async awaitChange(wait: Waiting, stamp: () => string, after: string | undefined): Promise<void> {
    const { call } = wait;
    // The first answer decides which terminal a hub selects, so it has to know which ones wait for input.
    if (after === undefined) return this.probeUnseen(call);
    wait.wakeOn(this.registry.events, "lifecycle").wakeOn(this.registry.events, "status");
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
      await new StatsWatch(await this.probe(terminal, call)).sample();
    }
    return live.some((terminal) => this.record(terminal).count < LOOKS_MS.length) ? ACTIVE_MS : ROUND_MS;
  }

  /** Learns only the cues, which is quick. */
  private async probeUnseen(call: Call): Promise<void> {
    const unseen = this.live().filter((terminal) => this.record(terminal).count < LOOKS_MS.length);
    await Promise.all(unseen.map((terminal) => this.probe(terminal, call)));
  }

  private live(): Terminal[] {
    return this.registry.all().filter(({ lifecycle }) => lifecycle === "running");
  }

  private isDue(terminal: Terminal): boolean {
    const after = LOOKS_MS[this.record(terminal).count];
    return after !== undefined && terminal.quietMs >= after;
  }

  private record(terminal: Terminal): ProbeHistory {
    const known = this.histories.get(terminal);
    if (known?.seq === terminal.progress.seq) return known;
    const fresh = { seq: terminal.progress.seq, count: 0, at: known?.at ?? 0 };
    this.histories.set(terminal, fresh);
    return fresh;
  }

  private async probe(terminal: Terminal, call: Call): Promise<Wait> {
    const wait = new Wait(terminal, call, 0);
    const cues = new CueWatch(wait);
    const detected = await cues.check();
    if (!detected && cues.probed?.reading === "no") terminal.setPrompt(undefined);
    if (detected && isAtOwnPrompt(terminal, cues.probed)) terminal.setPrompt({ ...detected, evidence: "shell" });
    return wait;
  }
}

/** A person's shell sends no marks. It is at its prompt when it waits for input itself, and not one of its jobs. */
function isAtOwnPrompt({ kind, display }: Terminal, probe: ProbeResult | undefined): boolean {
  return kind.type === "personalShell" && probe?.rootInForeground === true && !display.alternate;
}
