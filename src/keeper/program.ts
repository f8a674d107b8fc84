import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { onAPipe, TermcueError } from "../protocol/errors.js";
import type { Exit, Launch, ProbeResult, ProcessStats, Size, Write } from "../protocol/keeper.js";
import { MiB } from "../protocol/limits.js";
import type { Killed, ProcessName } from "../protocol/types.js";
import { Input } from "./input.js";
import type { Journal } from "./journal.js";
import { type Launcher, resizeTerminal } from "./launcher.js";
import { foregroundGroup, yieldCore } from "./libc.js";
import { Output } from "./output.js";
import { BUSY, factsOf, TERMINAL_BYTES } from "./probe.js";
import type { RawLog } from "./raw-log.js";
import type { Child } from "./spawn.js";
import { surveyOf } from "./survey.js";
import { isGone, sendSignal } from "./system/signals.js";
import type { Family, Process, System } from "./system/system.js";
import { terminate } from "./terminate.js";

/** More than a pipe can hold. */
const PIPE_BYTES = 2 * MiB;
/** Long enough for a REPL to answer a simple line. The keeper stays awake that long, but serves others meanwhile. */
const TURN_MS = 1.5;
const SETTLE_MS = 5;
const LEFTOVER_CHECK_MS = 1000;

/** One program with all its processes, from its start until the last of them is gone. */
export class Program {
  readonly family: Family;
  readonly exited: Promise<void>;
  private readonly launcher: Launcher;
  private readonly output: Output;
  private readonly input: Input | undefined;
  private answered = 0;
  private leftoverTimer: NodeJS.Timeout | undefined;
  private state: "running" | "exiting" | "exited" | "closed" = "running";

  constructor(
    launch: Launch,
    { pid, launcher, notInherited }: Child,
    readonly journal: Journal,
    readonly log: RawLog,
    private readonly system: System,
  ) {
    const { fd, slave, device, session } = launcher;
    const foregroundGroup = (): number => this.group;
    this.launcher = launcher;
    this.family = { id: launch.id, rootPid: pid, rootAlive: true, session, foregroundGroup, device, known: new Map() };
    if (notInherited) journal.add({ kind: "started", notInherited });
    // The engine hears of the start before the end, however soon that comes.
    this.exited = Promise.all([launcher.exited, nextTurn()]).then(([exit]) => this.onExit(exit));
    this.input = slave === undefined ? undefined : new Input(fd, slave);
    this.output = new Output(launcher, launch.secrets, {
      output: (data, masked) => {
        log.output(data);
        journal.add({ kind: "output", masked, logFailed: log.failed }, data);
        if (journal.full) this.output.pause();
      },
      ended: () => {
        // The system gives the device's name to the next terminal.
        this.family.device = "";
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
    this.journal.gather();
    this.output.gathering++;
    try {
      this.write(write);
      while (until === "echo" && !this.output.collect() && performance.now() < deadline) {
        await giveWay();
        if (this.output.hasUnsent) break;
      }
      while (until === "probe") {
        await giveWay();
        const late = performance.now() > deadline;
        const facts = this.facts(!late);
        if (late || !facts.runnable) return facts;
      }
      return undefined;
    } finally {
      this.output.gathering--;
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
    resizeTerminal(this.launcher.fd, size);
    this.log.resize(size);
    this.journal.add({ kind: "resize", size });
    this.journal.send();
  }

  probe(thorough: boolean): ProbeResult | Promise<ProbeResult> {
    const { group } = this;
    const answer = (all: Process[]): ProbeResult => {
      const facts = this.facts();
      this.journal.send();
      return { ...facts, runnable: facts.runnable || all.some((each) => each.runnable && each.group === group) };
    };
    return thorough && this.system.tier === "portable" ? this.processes().then(answer) : answer([]);
  }

  async survey(): Promise<ProcessStats> {
    const all = await this.processes();
    return surveyOf(
      all,
      { group: this.group, rootPid: this.family.rootPid },
      this.system,
      (each) => this.nameOf(each).command,
    );
  }

  interrupt(): void {
    if (this.state !== "running") throw finished();
    if (this.group > 0) sendSignal(-this.group, "SIGINT");
  }

  async kill(shell: boolean): Promise<Omit<Killed, "name">> {
    const ended = await terminate({
      find: () => this.processes(true),
      group: this.group,
      shell: shell && this.family.rootAlive ? this.family.rootPid : undefined,
      isAsking: () => this.facts().reading === "alone",
    });
    // Closing the terminal hangs up on a program that could not be signalled, such as one that runs as another user.
    this.output.close();
    await Promise.race([this.exited, delay(1000)]);
    const survivors = ended.some(({ pid }) => !isGone(pid)) ? await this.processes() : [];
    if (this.state === "exited") this.close();
    const detached = ended.filter((each) => each.detached && !survivors.some(({ pid }) => pid === each.pid));
    return { detached: detached.map((each) => this.nameOf(each)), warning: this.doubtAfterKill(survivors) };
  }

  private doubtAfterKill(survivors: Process[]): string | undefined {
    const { listingFault } = this.system;
    const pids = survivors.map(({ pid }) => pid).join(", ");
    if (pids) return `pid ${pids} could not be ended: it belongs to another user, or is stuck in the kernel`;
    return (
      listingFault && `${listingFault}, so any process outside its process groups was not found, and may still run`
    );
  }

  private get group(): number {
    return this.input && this.output.open ? foregroundGroup(this.launcher.fd) : this.family.rootPid;
  }

  private facts(onlyIfAsleep = false): ProbeResult {
    const { launcher, input, output, family, system, journal } = this;
    if (!input || !output.open || this.state !== "running") {
      output.drain(TERMINAL_BYTES);
      return BUSY;
    }
    const facts = factsOf({ master: launcher.fd, input, output, family, system }, onlyIfAsleep);
    if (facts !== BUSY) facts.seq = journal.seq;
    return facts;
  }

  private async processes(remember = false): Promise<Process[]> {
    const all = this.live ? await this.system.processes(this.family) : [];
    if (remember) for (const { pid, started } of all) this.family.known.set(pid, started);
    return all;
  }

  private nameOf({ pid, command }: Process): ProcessName {
    return { pid, command: this.output.maskText(command).slice(0, 200) };
  }

  private requireInput(): Input {
    if (this.state !== "running" || !this.output.open) throw finished();
    if (this.input) return this.input;
    throw onAPipe();
  }

  private async onExit(exit: Exit): Promise<void> {
    this.state = "exiting";
    this.family.rootAlive = false;
    this.input?.close();
    let others = await this.processes(true);
    // A process that was only just started or signalled needs a moment to get its name, or to go.
    for (let looks = 0; looks < 5 && others.some(({ runnable }) => runnable); looks++) {
      await delay(SETTLE_MS);
      others = await this.processes(true);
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
    if ((await this.processes(true)).length === 0) this.close();
    clearTimeout(this.leftoverTimer);
    if (this.live) this.leftoverTimer = setTimeout(() => void this.closeIfDone(), LEFTOVER_CHECK_MS);
  }

  private close(): void {
    if (!this.live) return;
    this.state = "closed";
    clearTimeout(this.leftoverTimer);
    this.output.close();
    this.output.release();
    this.launcher.release();
    this.log.close();
    this.journal.add({ kind: "closed" });
    this.journal.send();
  }
}

/** The kernel often wakes a program on the core that woke it, where it would wait for the keeper to stop looking. */
function giveWay(): Promise<void> {
  yieldCore();
  return nextTurn();
}

function finished(): TermcueError {
  return new TermcueError("processFinished", "The program has ended. Read its output, or start it again.");
}
