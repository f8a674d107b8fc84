// Tells when an open port means that a server is up. Tests, debuggers and REPLs open ports too, for their own use.
import { KiB } from "../../../protocol/limits.js";
import { visibleText } from "../terminal/echo.js";
import { FINISHING } from "./settle-watch.js";
import type { StatsWatch } from "./stats-watch.js";
import type { Wait } from "./wait.js";

/** A port is a cue once it has been open, and the program quiet, for this long. */
export const IDLE_MS = 1000;
/** A program that has printed its port has said that it is up. The quiet is longer than a prompt needs, so a prompt wins. */
const PRINTED = { quietMs: 200, idleMs: 90 };
/** How long a program that keeps printing must have had its port, and hardly used the processor. */
const LOGGING_MS = { open: 2000, finishing: 5000 };
/** Linux gives out ports from here on, and macOS from 49152. */
const FIRST_SYSTEM_PORT = 32768;
/** A port's number is looked for in this much of each end of the output. */
const SEARCH_BYTES = 32 * KiB;

/** Weighs the ports that nobody has been told of, during one wait. */
export class PortWatch {
  private searched = { revision: -1, numbers: new Set<string>() };

  constructor(
    private readonly wait: Wait,
    private readonly stats: StatsWatch,
    private readonly finishing: boolean,
  ) {}

  /** Returns all the open ports once a new one is a cue. `raw` is whether the terminal is in raw mode. */
  async check(raw: boolean): Promise<number[] | undefined> {
    const { stats } = this;
    const dueAt = (): number => Math.min(...this.fresh().map(([port, since]) => this.dueAt(port, since, raw)));
    return (await stats.confirms(dueAt)) ? stats.latest?.ports : undefined;
  }

  /** The same without the delay, for a program that has settled. */
  unreported(raw: boolean): number[] | undefined {
    return this.fresh().some(([port]) => !this.isPrivate(port, raw)) ? this.stats.latest?.ports : undefined;
  }

  private fresh(): [port: number, since: number][] {
    const { shell, ports, cursors } = this.wait.terminal;
    const { latest } = this.stats;
    // A server that a shell has in the background says nothing about the command that it is running.
    const open = (shell?.state.phase === "running" ? latest?.jobPorts : latest?.ports) ?? [];
    return [...ports].filter(([port]) => open.includes(port) && !cursors.state.ports.includes(port));
  }

  private dueAt(port: number, since: number, raw: boolean): number {
    const { stats, finishing } = this;
    const { activeAt, prompt, isService } = this.wait.terminal;
    const quietSince = stats.latest?.runnable ? Number.POSITIVE_INFINITY : Math.max(since, activeAt);
    if (this.isPrivate(port, raw))
      return prompt
        ? Number.POSITIVE_INFINITY
        : Math.max(quietSince + FINISHING.quietMs, stats.calmSince + FINISHING.idleMs);
    const printed = this.isPrinted(port);
    // A test may print the port that it was given. A server that restarts is in a round, which should be seen to its end.
    const announced = printed && !isService && !(finishing && port >= FIRST_SYSTEM_PORT);
    const loggingMs = finishing ? (printed ? LOGGING_MS.finishing : FINISHING.quietMs) : LOGGING_MS.open;
    return Math.min(
      quietSince + IDLE_MS,
      Math.max(since, stats.calmSince) + loggingMs,
      announced ? Math.max(activeAt + PRINTED.quietMs, stats.idleSince + PRINTED.idleMs) : Number.POSITIVE_INFINITY,
    );
  }

  /** The port seems to be for the program's own use. */
  private isPrivate(port: number, raw: boolean): boolean {
    const { spec, commands } = this.wait.terminal;
    const unexpected = this.finishing || raw || this.hasPrompted();
    if (!unexpected) return false;
    if (this.stats.selfConnected.has(port)) return true;
    const asked = numbersIn(commands.running?.text ?? spec.command).includes(String(port));
    return port >= FIRST_SYSTEM_PORT && !asked && !this.isPrinted(port);
  }

  private hasPrompted(): boolean {
    const { lastPrompt, shell } = this.wait.terminal;
    // A shell shows its own prompt between two commands, so any other is the running command's.
    return !!lastPrompt && lastPrompt.evidence !== "shell" && (!shell || shell.state.phase === "running");
  }

  private isPrinted(port: number): boolean {
    const { progress, commands, display, log, echo, end } = this.wait.terminal;
    const { searched } = this;
    if (searched.revision !== progress.revision) {
      const start = commands.running?.from.offset ?? 0;
      const text = (from: number, to: number): string => visibleText(log, from, to, echo.within(from, to));
      const headEnd = Math.min(end.offset, start + SEARCH_BYTES);
      const tail = text(Math.max(headEnd, end.offset - SEARCH_BYTES), end.offset);
      searched.revision = progress.revision;
      searched.numbers = new Set(numbersIn(`${text(start, headEnd)}${tail}\n${display.alternate ? display.text : ""}`));
    }
    return searched.numbers.has(String(port));
  }
}

const numbersIn = (text: string): string[] => text.match(/\b\d{2,5}\b/g) ?? [];
