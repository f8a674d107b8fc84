import { type Call, Cancellation } from "../call.js";
import type { KeeperLink } from "../keeper-link.js";
import type { Registry } from "../registry.js";
import type { Terminal } from "../terminal/terminal.js";
import { CueWatch } from "../waits/cue-watch.js";
import { SurveyWatch } from "../waits/survey-watch.js";
import { Wait } from "../waits/wait.js";

/** After its output, a terminal is looked at once a guess could hold, and again once a doubtful one could. */
const LOOKS_MS = [200, 1200];
/** Besides, one terminal this often, in turn: a program can open a port or start to read without a word. */
const ROUND_MS = 500;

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

  /** Call it a few times a second while a person is looking. */
  async refresh(call: Call): Promise<void> {
    const live = this.registry.all().filter(({ ended, pid }) => !ended && pid > 0);
    const due = new Set(
      live.filter((terminal) => terminal.quietMs >= (LOOKS_MS[this.record(terminal).count] ?? Number.NaN)),
    );
    for (const terminal of due) this.record(terminal).count = LOOKS_MS.filter((ms) => terminal.quietMs >= ms).length;
    if (live.length > 0 && performance.now() - this.roundAt >= ROUND_MS) {
      this.roundAt = performance.now();
      due.add(live.reduce((oldest, each) => (this.record(each).at < this.record(oldest).at ? each : oldest)));
    }
    for (const terminal of due) await this.look(terminal, call);
  }

  private record(terminal: Terminal): Looked {
    const known = this.looked.get(terminal);
    if (known?.seq === terminal.progress.seq) return known;
    const fresh = { seq: terminal.progress.seq, count: 0, at: known?.at ?? 0 };
    this.looked.set(terminal, fresh);
    return fresh;
  }

  private async look(terminal: Terminal, call: Call): Promise<void> {
    this.record(terminal).at = performance.now();
    const wait = new Wait(terminal, { ...call, signal: new Cancellation() }, 0);
    const cues = new CueWatch(wait, this.keeper);
    if (!(await cues.check()) && cues.facts?.reading === "no") terminal.sighting = undefined;
    await new SurveyWatch(wait, this.keeper).survey();
  }
}
