import type { ProcessStats } from "../../../protocol/keeper.js";
import type { Wait } from "./wait.js";

/** A port is a cue once it has been open, and the program idle, for this long. Tests and builds open ports in passing. */
export const IDLE_MS = 1000;
/** A sample costs milliseconds, so quick calls get none, and long waits fewer and fewer. */
const FIRST_MS = 100;
const SLOWEST_MS = 1000;

/** Follows a terminal's ports and use of the processor during one wait. */
export class StatsWatch {
  private latest: (ProcessStats & { at: number }) | undefined;
  private earlier: { cpuMs: number; at: number } | undefined;

  constructor(private readonly wait: Wait) {}

  /** With `forPorts`, returns the open ones if the program has settled down with one that nobody has been told of. */
  async check(forPorts: boolean): Promise<number[] | undefined> {
    const { wait } = this;
    const { terminal, call } = wait;
    const last = this.latest?.at ?? call.startedAt;
    const silentMs = last - Math.max(call.startedAt, terminal.activeAt);
    const interval = wait.paced(Math.min(Math.max(FIRST_MS, silentMs / 4), SLOWEST_MS));
    const busy = terminal.quietMs < FIRST_MS && !wait.hasLasted(last, SLOWEST_MS);
    const due = wait.hasLasted(Math.max(last, busy ? terminal.activeAt : 0), interval);
    if (!due && (!forPorts || this.latest?.runnable || !this.hasRipePort())) return undefined;
    const stats = await this.sample();
    wait.checkIn(interval);
    return forPorts && stats && !stats.runnable && this.hasRipePort() ? stats.ports : undefined;
  }

  async sample(): Promise<ProcessStats | undefined> {
    const { terminal } = this.wait;
    const stats = await terminal.program.stats();
    if (!stats) return undefined;
    const at = performance.now();
    if (this.latest && at - this.latest.at >= FIRST_MS) this.earlier = this.latest;
    this.latest = { ...stats, at };
    terminal.setPorts(stats.ports);
    return stats;
  }

  /** Between the last two samples, or else since the program started. */
  get cpuPercent(): number {
    const { latest } = this;
    const lifeMs = Date.now() - this.wait.terminal.spec.createdAt;
    const { cpuMs, at } = this.earlier ?? { cpuMs: 0, at: performance.now() - lifeMs };
    return latest ? Math.max(0, Math.round((100 * (latest.cpuMs - cpuMs)) / Math.max(FIRST_MS, latest.at - at))) : 0;
  }

  private hasRipePort(): boolean {
    const { terminal } = this.wait;
    // A server that a shell has in the background says nothing about the command that it is running.
    const counts = (port: number): boolean =>
      terminal.shell?.state.phase !== "running" || !!this.latest?.jobPorts.includes(port);
    const fresh = [...terminal.ports].filter(([port]) => counts(port) && !terminal.cursors.state.ports.includes(port));
    return fresh.some(([, since]) => this.wait.hasLasted(Math.max(since, terminal.activeAt), IDLE_MS));
  }
}
