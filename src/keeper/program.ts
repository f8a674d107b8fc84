import { closeSync } from "node:fs";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { onAPipe, TermcueError } from "../protocol/errors.js";
import type { Exit, Facts, Launch, Size, Survey, Write } from "../protocol/keeper.js";
import { MiB } from "../protocol/limits.js";
import type { ProcessName } from "../protocol/types.js";
import { Input } from "./input.js";
import type { Journal } from "./journal.js";
import { foregroundGroup, yieldCore } from "./libc.js";
import { Output } from "./output.js";
import { BUSY, factsOf, TERMINAL_BYTES } from "./probe.js";
import type { RawLog } from "./raw-log.js";
import { type Child, resizeTerminal, spawnChild } from "./spawn.js";
import { surveyOf } from "./survey.js";
import type { Family, Process, System } from "./system/system.js";
import { sendSignal, terminate } from "./terminate.js";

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
  private readonly child: Child;
  private readonly output: Output;
  private readonly input: Input | undefined;
  private answered = 0;
  private leftoverTimer: NodeJS.Timeout | undefined;
  private state: "running" | "exiting" | "exited" | "closed" = "running";

  constructor(
    launch: Launch,
    readonly journal: Journal,
    readonly log: RawLog,
    private readonly system: System,
  ) {
    let markExited: (done: Promise<void>) => void;
    this.exited = new Promise((resolve) => {
      markExited = resolve;
    });
    this.child = system.branding(launch.id, () => spawnChild(launch, (exit) => markExited(this.onExit(exit))));
    const { pid, fd, slave, device } = this.child;
    this.family = { id: launch.id, rootPid: pid, rootAlive: true, device, known: new Map() };
    this.input = slave === undefined ? undefined : new Input(fd, slave);
    this.output = new Output(this.child, launch.secrets, {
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
  async turn(write: Write): Promise<Facts | undefined> {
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
    resizeTerminal(this.child.fd, size);
    this.log.resize(size);
    this.journal.add({ kind: "resize", size });
    this.journal.send();
  }

  probe(thorough: boolean): Facts | Promise<Facts> {
    const { group } = this;
    const answer = (all: Process[]): Facts => {
      const facts = this.facts();
      this.journal.send();
      return { ...facts, runnable: facts.runnable || all.some((each) => each.runnable && each.group === group) };
    };
    return thorough && this.system.tier === "portable" ? this.processes().then(answer) : answer([]);
  }

  async survey(): Promise<Survey> {
    const all = await this.processes();
    return surveyOf(
      all,
      { group: this.group, rootPid: this.child.pid },
      this.system,
      (each) => this.nameOf(each).command,
    );
  }

  interrupt(): void {
    if (this.state !== "running") throw finished();
    if (this.group > 0) sendSignal(-this.group, "SIGINT");
  }

  /** Returns the processes that had detached. */
  async kill(shell: boolean): Promise<ProcessName[]> {
    const ended = await terminate({
      find: () => this.processes(true),
      group: this.group,
      shell: shell && this.family.rootAlive ? this.child.pid : undefined,
      isAsking: () => this.facts().reading === "alone",
    });
    // Closing the terminal hangs up on a program that could not be signalled, such as one that runs as another user.
    this.output.close();
    await Promise.race([this.exited, delay(1000)]);
    if (this.state === "exited") this.close();
    return ended.filter(({ detached }) => detached).map((process) => this.nameOf(process));
  }

  private get group(): number {
    return this.input && this.output.open ? foregroundGroup(this.child.fd) : this.child.pid;
  }

  private facts(onlyIfAsleep = false): Facts {
    const { child, input, output, family, system, journal } = this;
    if (!input || !output.open || this.state !== "running") {
      output.drain(TERMINAL_BYTES);
      return BUSY;
    }
    const facts = factsOf({ master: child.fd, input, output, family, system }, onlyIfAsleep);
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
    // A process that was only just started or hung up on needs a moment to get its name, or to go.
    for (let looks = 0; looks < 5 && others.some(({ runnable }) => runnable); looks++) {
      await delay(SETTLE_MS);
      others = await this.processes(true);
    }
    this.output.drain(PIPE_BYTES);
    this.output.release();
    // When a terminal's first process ends, the kernel hangs up on its group.
    const staying = others.filter((other) => !this.input || other.group !== this.child.pid || other.ignoresHangUp);
    this.journal.add({ kind: "exit", exit, leftovers: staying.map((other) => this.nameOf(other)) });
    this.state = "exited";
    if (this.child.slave !== undefined) closeSync(this.child.slave);
    if (others.length > 0) await this.closeIfDone();
    else this.close();
  }

  /** What the program left running keeps its output and its place in `kill`, for as long as it runs. */
  private async closeIfDone(): Promise<void> {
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
