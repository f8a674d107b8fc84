import type { ProcessStats, Work } from "../../../protocol/keeper.js";
import type { Wait } from "./wait.js";

/** A sample costs milliseconds, so quick calls get none, and long waits fewer and fewer. */
const FIRST_MS = 100;
const SLOWEST_MS = 1000;
/** What an idle program may use: two ticks of the kernel's clock, and a share of a core for timers and polling. */
const IDLE_CPU = { ms: 20, share: 0.05 };

export interface Sample extends ProcessStats {
  work: Work;
  /** When it was asked for. */
  at: number;
  thorough: boolean;
}

/** Follows a terminal's processes during one wait. */
export class StatsWatch {
  latest: Sample | undefined;
  /** Makes every sample a thorough one. */
  thorough = false;
  /** The ports to which the program was connected itself in any sample. */
  readonly selfConnected = new Set<number>();
  /** Some process has started or ended since the first sample. */
  pidsChanged = false;
  /** As the last thorough sample had it. */
  sleeps = false;
  private earlier: Sample | undefined;
  private firstCalm: Sample | undefined;
  private samePidsSince = 0;
  private answeredAt: number | undefined;

  constructor(private readonly wait: Wait) {}

  /** Takes a sample if one is due. */
  async poll(): Promise<void> {
    const { wait } = this;
    const { terminal, call } = wait;
    const last = this.answeredAt ?? call.startedAt;
    const silentMs = last - Math.max(call.startedAt, terminal.activeAt);
    const interval = wait.paced(Math.min(Math.max(FIRST_MS, silentMs / 4), SLOWEST_MS));
    const busy = terminal.quietMs < FIRST_MS && !wait.hasLasted(last, SLOWEST_MS);
    if (!wait.hasLasted(Math.max(last, busy ? terminal.activeAt : 0), interval)) return;
    await this.sample();
    wait.checkIn(interval);
  }

  async sample(thorough = this.thorough): Promise<Sample | undefined> {
    const { terminal } = this.wait;
    const at = performance.now();
    const stats = await terminal.program.stats({ jobOnly: terminal.shell?.state.phase === "running", thorough });
    this.answeredAt = performance.now();
    if (!stats) return undefined;
    const { cpuMs, runnable, work = { pids: [], cpuMs, runnable } } = stats;
    const sample = { ...stats, work, at, thorough };
    const { latest, firstCalm } = this;
    const stayedCalm = firstCalm && latest && isCalmBetween(firstCalm, sample) && isCalmBetween(latest, sample);
    this.firstCalm = work.runnable ? undefined : stayedCalm ? firstCalm : sample;
    if (String(latest?.work.pids) !== String(work.pids)) {
      this.samePidsSince = at;
      this.pidsChanged = latest !== undefined;
    }
    if (latest && at - latest.at >= FIRST_MS) this.earlier = latest;
    this.latest = sample;
    if (thorough) this.sleeps = !!work.sleeps;
    for (const port of stats.selfConnected ?? []) this.selfConnected.add(port);
    terminal.setPorts(stats.ports);
    return sample;
  }

  /** Since when no sample has shown a runnable process or more than a trace of processor time. Infinite while one does. */
  get calmSince(): number {
    return this.firstCalm?.at ?? Number.POSITIVE_INFINITY;
  }

  /** The same, with no process started or ended either. */
  get idleSince(): number {
    return Math.max(this.calmSince, this.samePidsSince);
  }

  /**
   * Whether the time that `dueAt` works out from the samples has come, and a sample taken since then bears it out. If
   * not, the check runs again at that time.
   */
  async confirms(dueAt: () => number): Promise<boolean> {
    const { terminal } = this.wait;
    if (!this.wait.hasLasted(dueAt(), 0)) return false;
    const { latest, thorough } = this;
    const sample = latest && latest.at >= dueAt() && (latest.thorough || !thorough) ? latest : await this.sample();
    return !!sample && this.wait.hasLasted(dueAt(), 0) && sample.at >= dueAt() && !terminal.behind && !terminal.ended;
  }

  /** Between the last two samples, or else since the program started. */
  get cpuPercent(): number {
    const { latest } = this;
    const lifeMs = Date.now() - this.wait.terminal.spec.createdAt;
    const { cpuMs, at } = this.earlier ?? { cpuMs: 0, at: performance.now() - lifeMs };
    return latest ? Math.max(0, Math.round((100 * (latest.cpuMs - cpuMs)) / Math.max(FIRST_MS, latest.at - at))) : 0;
  }
}

function isCalmBetween(before: Sample, after: Sample): boolean {
  return Math.abs(after.work.cpuMs - before.work.cpuMs) <= IDLE_CPU.ms + IDLE_CPU.share * (after.at - before.at);
}
