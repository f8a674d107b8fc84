import { EventEmitter } from "node:events";
import { NO_BODY } from "../../../protocol/frames.js";
import type { Launch, Size, StampedEvent } from "../../../protocol/keeper.js";
import type { Evidence, Killed, TerminalInfo } from "../../../protocol/types.js";
import type { Position } from "../../../screen/transcript.js";
import type { StateFolder } from "../../../store/folders.js";
import type { KeeperLink } from "../keeper-link.js";
import { TerminalContent } from "./content.js";
import type { Question } from "./cursor.js";
import { Cursors } from "./cursors.js";
import { EventQueue } from "./event-queue.js";
import { type Principal, principalOf, type TerminalKind } from "./kind.js";
import { Program } from "./program.js";
import { type Checkpoint, type Control, type Metadata, STATE_VERSION } from "./state.js";

/**
 * starting: the keeper has yet to give its pid. exited: the program has ended, but what it left running may still write.
 * closed: nothing more can be written. removed: it was killed or replaced, and only waits that were under way hold it.
 */
export type Lifecycle = "starting" | "running" | "exited" | "closed" | "removed";

export interface TerminalEvents {
  lifecycle: [stage: Lifecycle];
  /** Anything happened that a wait should look at. `rewritten` is the place from which the program redrew the log. */
  update: [rewritten?: Position];
  /** Control has changed hands, or news that a reply had reported is news again. */
  status: [];
  /** The metadata has changed, and must be saved before any answer that depends on it. */
  metadata: [];
  /** Output is about to be applied, and the log is not open. */
  openingLog: [];
  /** An event has been applied, or this many bytes of it. */
  applied: [bytes: number];
}

/** A program that waits for input, as of event `seq`. */
export interface DetectedPrompt {
  cue: "input" | "secret" | "done";
  evidence: Evidence;
  question: Question;
  seq: number;
}

/** A terminal from its start to its removal. Only its own methods change it, and it tells of each change with an event. */
export class Terminal extends TerminalContent {
  readonly events = new EventEmitter<TerminalEvents>().setMaxListeners(0);
  readonly program: Program;
  readonly cursors: Cursors;
  /** On whose behalf its processes act, if they run inside a supervised agent. */
  readonly principal: Principal | undefined;
  readonly #queue: EventQueue;
  readonly #rawLogPath: string;
  #lifecycle: Lifecycle = "starting";
  #pid: number;
  #started: Promise<unknown> = Promise.resolve();
  #killing: Promise<unknown> | undefined;
  #control: Control | undefined;
  #exclusive: boolean | undefined;
  #sizeBeforeFit: Size | undefined;
  #detected: DetectedPrompt | undefined;
  #ports = new Map<number, number>();
  #agentsWaiting = 0;

  constructor(metadata: Metadata, saved: Checkpoint | undefined, pid: number, folder: StateFolder, keeper: KeeperLink) {
    const { id, kind } = metadata.spec;
    super(metadata.spec, saved, folder.logFile(id, "plain"));
    this.#rawLogPath = folder.logFile(id, "raw");
    this.#queue = new EventQueue({
      apply: (event, body, deadline) => this.#applyEvent(event, body, deadline),
      pause: (paused) => keeper.tell("pause", { id, paused }),
    });
    this.program = new Program(id, keeper, this.#queue);
    this.cursors = new Cursors(metadata.cursors, () => this.events.emit("metadata"));
    this.principal = principalOf(kind);
    this.#pid = pid;
    this.#control = metadata.control;
    this.#exclusive = metadata.exclusive;
    this.#sizeBeforeFit = metadata.sizeBeforeFit;
    this.#advanceLifecycle();
  }

  get id(): string {
    return this.spec.id;
  }

  get kind(): TerminalKind {
    return this.spec.kind;
  }

  /** It is a person's own, and out of agents' reach. */
  get isPersonal(): boolean {
    return this.kind.type === "personalShell" || this.kind.type === "agentHost";
  }

  /** Its name was made up for it, and nobody will look for it once its end is known. */
  get isUnnamed(): boolean {
    return this.kind.type !== "named" && this.kind.type !== "task";
  }

  /** It has no name, its caller has heard of its end or its person has left it, and nothing runs in it. */
  get isSpent(): boolean {
    const heard = this.cursors.state.exitReported || this.kind.type === "personalShell";
    return this.isUnnamed && heard && (this.closed || this.progress.leftovers?.length === 0);
  }

  /** What runs in it now has given the cue `listening` or `settled`, and so is not expected to end. */
  get isService(): boolean {
    const { ports, portsPrompt, servicePrompt } = this.cursors.state;
    const prompts = this.shell?.state.prompts;
    return servicePrompt === (prompts ?? 0) || (ports.length > 0 && portsPrompt === prompts);
  }

  get metadata(): Metadata {
    const { spec, cursors, control, exclusive, sizeBeforeFit } = this;
    return { version: STATE_VERSION, spec, cursors: cursors.state, control, exclusive, sizeBeforeFit };
  }

  get info(): TerminalInfo {
    const { id, name, command, cwd, createdAt, owner, space } = this.spec;
    const { exit, lastOutputAt } = this.progress;
    return {
      name,
      paneId: id,
      pid: this.pid,
      command,
      cwd,
      status: exit ? "exited" : "running",
      exitCode: exit?.exitCode ?? null,
      signal: exit?.signal ?? null,
      ...this.display.screen.size,
      createdAt,
      lastOutputAt,
      owner,
      space,
      logs: { plain: this.log.path, raw: this.#rawLogPath },
    };
  }

  // Lifecycle

  get lifecycle(): Lifecycle {
    return this.#lifecycle;
  }

  /** 0 while it is starting. */
  get pid(): number {
    return this.#pid;
  }

  get started(): Promise<unknown> {
    return this.#started;
  }

  /** Set once `kill` has been called. It never fails. */
  get killing(): Promise<unknown> | undefined {
    return this.#killing;
  }

  start(launch: Launch): Promise<unknown> {
    this.#started = this.program.spawn(launch, this.metadata).then((pid) => {
      this.#pid = pid;
      this.#advanceLifecycle();
    });
    return this.#started;
  }

  /** Ends all its processes, and then removes it. */
  kill(): Promise<Killed> {
    const killed = this.#end();
    this.#killing = killed.catch(() => {});
    return killed;
  }

  /** Its logs stay. */
  remove(): void {
    this.#queue.discard();
    this.#enter("removed");
    this.log.close();
  }

  override closeUnobserved(): void {
    super.closeUnobserved();
    this.#advanceLifecycle();
  }

  /** Reading an ended terminal's log opens it again, so call this afterwards. */
  releaseLog(): void {
    if (this.closed || this.#lifecycle === "removed") this.log.close();
  }

  async #end(): Promise<Killed> {
    const { id, spec, progress } = this;
    await this.#started;
    const killed = this.closed ? { detached: [] } : await this.program.kill(this.shell !== undefined);
    // A process that outlasts SIGKILL must not leave its waits hanging.
    const exit = { exitCode: null, signal: null };
    if (!this.ended)
      this.receive({ kind: "exit", exit, leftovers: [], id, seq: progress.seq + 1, at: Date.now() }, NO_BODY);
    this.remove();
    return { name: spec.name, ...killed };
  }

  #advanceLifecycle(): void {
    if (this.#pid > 0) this.#enter(this.closed ? "closed" : this.ended ? "exited" : "running");
  }

  #enter(stage: Lifecycle): void {
    if (this.#lifecycle === stage || this.#lifecycle === "removed") return;
    this.#lifecycle = stage;
    this.events.emit("lifecycle", stage);
  }

  // The program's events

  /** Events have come that are not applied yet, so a probe would be about its future. */
  get behind(): boolean {
    return this.#queue.caughtUp !== undefined;
  }

  /** `atOnce` is for a replay, during which nobody is served. */
  receive(event: StampedEvent, body: Buffer, atOnce = false): void {
    if (this.#lifecycle !== "removed") this.#queue.add(event, body, atOnce);
  }

  #applyEvent(event: StampedEvent, body: Buffer, deadline: number): Buffer {
    if (event.kind === "output" && !this.log.isOpen && !this.midEvent) this.events.emit("openingLog");
    let rest = NO_BODY;
    try {
      const applied = this.apply(event, body, deadline);
      rest = applied.rest;
      if (applied.rewritten) this.cursors.rewind(applied.rewritten, event.seq);
      this.events.emit("update", applied.rewritten);
    } catch (error) {
      // Dropping this much output is better than failing on it again, in every engine that replays it.
      console.error(error);
    }
    const answers = this.midEvent ? "" : this.display.screen.takeAnswers();
    if (answers) {
      this.shell?.onAnswer();
      this.program.answer(event.seq, answers);
    }
    this.events.emit("applied", body.length - rest.length);
    this.#advanceLifecycle();
    return rest;
  }

  // What waits have learned

  /** The last prompt that was detected, even if the program has gone on since. */
  get lastPrompt(): Readonly<DetectedPrompt> | undefined {
    return this.#detected;
  }

  /** The prompt at which the program is known to wait now. */
  get prompt(): Readonly<DetectedPrompt> | undefined {
    return this.#detected?.seq === this.progress.seq ? this.#detected : undefined;
  }

  setPrompt(prompt: DetectedPrompt | undefined): void {
    this.#detected = prompt;
  }

  /** When each port that it listens on was first seen. */
  get ports(): ReadonlyMap<number, number> {
    return this.#ports;
  }

  setPorts(ports: number[]): void {
    const now = performance.now();
    this.#ports = new Map(ports.map((port) => [port, this.#ports.get(port) ?? now]));
    this.cursors.keepReportedPorts(ports, this.shell?.state.prompts);
  }

  /** Some wait is under way, an agent's or a viewer's. */
  get hasWaits(): boolean {
    return this.events.listenerCount("update") > 0;
  }

  /** An agent is waiting for its next cue. */
  get isAwaited(): boolean {
    return this.#agentsWaiting > 0;
  }

  async whileAwaited<T>(wait: () => Promise<T>): Promise<T> {
    this.#agentsWaiting++;
    try {
      return await wait();
    } finally {
      this.#agentsWaiting--;
    }
  }

  // What callers change

  /** A person's control of it, which ends with the program. */
  get control(): Readonly<Control> | undefined {
    return this.ended ? undefined : this.#control;
  }

  /** Call `notify` once waits may see the change. */
  setControl(control: Control | undefined): void {
    this.#control = control;
    this.events.emit("metadata");
  }

  /** Has waits and viewers look again after a change that no event of the program's brought. */
  notify(): void {
    this.events.emit("update");
    this.events.emit("status");
  }

  /** It stays out of other agents' reach after its own agent has ended. */
  get exclusive(): boolean | undefined {
    return this.#exclusive;
  }

  /** Call it before the input that is the reason. */
  makeExclusive(): void {
    if (this.#exclusive || !this.principal || this.ended) return;
    this.#exclusive = true;
    this.events.emit("metadata");
  }

  /** Set while a viewer has fitted it to a window. */
  get sizeBeforeFit(): Size | undefined {
    return this.#sizeBeforeFit;
  }

  /** With `forViewer`, its own size is remembered. Otherwise this becomes its own. */
  resize(size: Size, forViewer = false): Promise<void> {
    const before = this.#sizeBeforeFit;
    this.#sizeBeforeFit = forViewer ? (before ?? this.display.screen.size) : undefined;
    if (this.#sizeBeforeFit !== before) this.events.emit("metadata");
    return this.program.resize(size);
  }
}
