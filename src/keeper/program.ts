import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { platform } from "../platform/index.js";
import { keeperPlatform } from "../platform/keeper.js";
import type { Child, ProcessInfo, ProcessTree } from "../platform/types/keeper.js";
import { onAPipe, TermcueError } from "../protocol/errors.js";
import type { Exit, Launch, ProbeResult, ProcessStats, Size, StatsQuery, Write } from "../protocol/keeper.js";
import { MiB } from "../protocol/limits.js";
import type { Killed, ProcessName } from "../protocol/types.js";
import { Input } from "./input.js";
import type { Journal } from "./journal.js";
import { Output } from "./output.js";
import { BUSY, probeTerminal, TERMINAL_BYTES } from "./probe.js";
import { processStatsOf } from "./process-stats.js";
import type { RawLog } from "./raw-log.js";

/** This is more than a pipe can hold. */
const PIPE_BYTES = 2 * MiB;
/** A REPL answers a simple line within this. The keeper stays awake that long, but serves others meanwhile. */
const TURN_MS = 1.5;
const SETTLE_MS = 5;
const LEFTOVER_CHECK_MS = 1000;

/** One program with all its processes, from its start until the last of them is gone. */
export class Program {
  readonly pid: number;
  readonly exited: Promise<void>;
  private readonly processes: ProcessTree;
  private readonly output: Output;
  private readonly input: Input | undefined;
  private answered = 0;
  private leftoverTimer: NodeJS.Timeout | undefined;
  private state: "running" | "exiting" | "exited" | "closed" = "running";

  constructor(
    launch: Launch,
    private readonly child: Child,
    readonly journal: Journal,
    readonly log: RawLog,
  ) {
    const { pid, pty, processes, notInherited } = child;
    this.pid = pid;
    this.processes = processes;
    if (notInherited) journal.add({ kind: "started", notInherited });
    // The engine hears of the start before the end, however soon that comes.
    this.exited = Promise.all([child.exited, nextTurn()]).then(([exit]) => this.onExit(exit));
    this.input = pty && new Input(pty);
    this.output = new Output(child, launch.secrets, {
      output: (data, masked) => {
        log.output(data);
        journal.add({ kind: "output", masked, logFailed: log.failed }, data);
        if (journal.full) this.output.pause();
      },
      ended: () => {
        this.input?.close();
        void this.closeIfDone();
      },
    });
  }

  /** Some process of it may still run. */
  get live(): boolean {
    return this.state !== "closed";
  }

  resume(): void {
    if (!this.journal.full) this.output.resume();
  }

  private write({ parts, tag, until, secrets = [] }: Write): void {
    const input = this.requireInput();
    const { echo, canonical } = input.accept(parts, until === "probe");
    this.output.drain(TERMINAL_BYTES);
    this.output.addSecrets(secrets);
    // What is typed with the echo off is for the program alone.
    const text = parts.map((part) => part.text).join("");
    const shown = echo || !canonical ? text : (/[\r\n]$/.exec(text)?.[0] ?? "");
    this.journal.add({ kind: "input", tag, echo, canonical }, Buffer.from(this.output.maskText(shown)));
    this.output.onInput(shown);
    input.flush();
  }

  /** Writes, and gives the program a moment to echo, or to answer and fall asleep. The engine hears of it all at once. */
  async turn(write: Write): Promise<ProbeResult | undefined> {
    const { until } = write;
    const deadline = performance.now() + TURN_MS;
    this.journal.defer();
    this.output.deferrals++;
    try {
      this.write(write);
      while (until === "echo" && !this.output.collect() && performance.now() < deadline) {
        await yieldToProgram();
        if (this.output.hasUnsent) break;
      }
      while (until === "probe") {
        await yieldToProgram();
        const late = performance.now() > deadline;
        const result = this.probeNow(!late);
        if (late || !result.runnable) return result;
      }
      return undefined;
    } finally {
      this.output.deferrals--;
      this.output.flush();
      this.journal.release();
    }
  }

  answer(seq: number, text: string): void {
    if (seq > this.answered) this.input?.answer(text);
    this.answered = Math.max(seq, this.answered);
  }

  dropInput(): number {
    return this.input?.dropAgentInput() ?? 0;
  }

  resize(size: Size): void {
    this.requireInput();
    this.output.drain(TERMINAL_BYTES);
    this.child.pty?.resize(size);
    this.log.resize(size);
    this.journal.add({ kind: "resize", size });
    this.journal.send();
  }

  /** With `thorough`, it learns whether a process is runnable even where that takes a slow listing. */
  probe(thorough: boolean): ProbeResult | Promise<ProbeResult> {
    const group = this.processes.foregroundGroup();
    const answer = (all: ProcessInfo[]): ProbeResult => {
      const result = this.probeNow();
      this.journal.send();
      return { ...result, runnable: result.runnable || all.some((each) => each.runnable && each.group === group) };
    };
    return thorough && !this.processes.activitySeesRunnable ? this.processes.list().then(answer) : answer([]);
  }

  stats(query: StatsQuery): Promise<ProcessStats> {
    return processStatsOf(this.child, query, (each) => this.nameOf(each).command);
  }

  interrupt(): void {
    if (this.state !== "running") throw finished();
    this.processes.interrupt();
  }

  async kill(shell: boolean): Promise<Omit<Killed, "name">> {
    const ended = await this.processes.terminate({
      rootIsShell: shell,
      isAtPrompt: () => this.probeNow().reading === "alone",
    });
    // Closing the terminal hangs up on a program that could not be signalled, such as one that runs as another user.
    this.output.close();
    await Promise.race([this.exited, delay(1000)]);
    const survivors = ended.some(({ pid }) => !platform.processes.isGone(pid)) ? await this.processes.list() : [];
    if (this.state === "exited") this.close();
    const detached = ended.filter((each) => each.detached && !survivors.some(({ pid }) => pid === each.pid));
    return { detached: detached.map((each) => this.nameOf(each)), warning: this.warningAfterKill(survivors) };
  }

  private warningAfterKill(survivors: ProcessInfo[]): string | undefined {
    const { listingFault } = this.processes;
    const pids = survivors.map(({ pid }) => pid).join(", ");
    if (pids) return `pid ${pids} could not be ended: it belongs to another user, or is stuck in the kernel`;
    return (
      listingFault && `${listingFault}, so any process outside its process groups was not found, and may still run`
    );
  }

  private probeNow(onlyIfAsleep = false): ProbeResult {
    const { child, processes, input, output } = this;
    if (!child.pty || !input || !output.open || this.state !== "running") {
      output.drain(TERMINAL_BYTES);
      return BUSY;
    }
    const result = probeTerminal({ rootPid: child.pid, pty: child.pty, processes, input, output }, onlyIfAsleep);
    if (result !== BUSY) result.seq = this.journal.seq;
    return result;
  }

  private nameOf({ pid, command }: ProcessInfo): ProcessName {
    return { pid, command: this.output.maskText(command).slice(0, 200) };
  }

  private requireInput(): Input {
    if (this.state !== "running" || !this.output.open) throw finished();
    if (this.input) return this.input;
    throw onAPipe();
  }

  private async onExit(exit: Exit): Promise<void> {
    this.state = "exiting";
    this.input?.close();
    let others = await this.processes.track();
    // A process that was only just started or signalled needs a moment to get its name, or to go.
    for (let tries = 0; tries < 5 && others.some(({ runnable }) => runnable); tries++) {
      await delay(SETTLE_MS);
      others = await this.processes.track();
    }
    this.output.drain(PIPE_BYTES);
    this.output.release();
    this.journal.add({ kind: "exit", exit, leftovers: others.map((other) => this.nameOf(other)) });
    this.state = "exited";
    if (others.length > 0) await this.closeIfDone();
    else this.close();
  }

  /** What the program left running keeps its output and its place in `kill`, for as long as it runs. */
  async closeIfDone(): Promise<void> {
    if (this.state !== "exited") return;
    if ((await this.processes.track()).length === 0) this.close();
    clearTimeout(this.leftoverTimer);
    if (this.live) this.leftoverTimer = setTimeout(() => void this.closeIfDone(), LEFTOVER_CHECK_MS);
  }

  private close(): void {
    if (!this.live) return;
    this.state = "closed";
    clearTimeout(this.leftoverTimer);
    this.output.close();
    this.output.release();
    this.child.release();
    this.log.close();
    this.journal.add({ kind: "closed" });
    this.journal.send();
  }
}

/** The kernel often wakes a program on the core that woke it, where it would wait for the keeper to stop polling. */
function yieldToProgram(): Promise<void> {
  keeperPlatform.yieldCore();
  return nextTurn();
}

function finished(): TermcueError {
  return new TermcueError("processFinished", "The program has ended. Read its output, or start it again.");
}
