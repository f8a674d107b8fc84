import { TermcueError } from "../../protocol/errors.js";
import { type Policy, type Snapshot, TASK_LIMITS, type Task } from "../../protocol/tasks.js";
import { fingerprint } from "../../store/folders.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { KeeperMap, type KeeperStorage } from "../persistence/keeper-map.js";
import type { Origin } from "../supervision/origins.js";
import { granteeOf, type Origins } from "../supervision/origins.js";
import type { Panes } from "../workspace/panes.js";
import { type Capture, capture, cueOf, statusOf, type TaskStatus } from "./observe.js";

export interface TaskRecord extends TaskStatus {
  id: string;
  /** The key of the request that made it. */
  createdBy: string;
  grantee: string;
  originName: string;
  terminal: string;
  pane: string;
  /** Where it was last. */
  tab: string;
  workspace: string;
  policy: Policy;
  revision: number;
  /** Of the text that the revision stands for. */
  textHash: string;
  /** Its end was decided while it was live, so however the program takes that, it is cancelled. */
  closing?: boolean;
  /** Once its pane has closed. */
  final?: Capture & { at: number };
}

/** The tasks of origins that have a grant. When that ends, their terminals stay as the person's. */
export class Tasks {
  private readonly byId: KeeperMap<TaskRecord>;
  /** Held beyond their removal from the registry, for the final capture. */
  private readonly terminals = new Map<TaskRecord, Terminal>();

  constructor(
    storage: KeeperStorage,
    private readonly registry: Registry,
    private readonly origins: Origins,
    private readonly panes: Panes,
  ) {
    this.byId = new KeeperMap(storage, "task/");
    for (const task of this.all()) {
      const terminal = registry.get(task.terminal);
      if (terminal) this.terminals.set(task, terminal);
      // The last engine died just before it started the program, or just after it ended it.
      else if (task.state === "creating") this.drop(task);
      else if (!task.final)
        this.update(task, { ...statusOf(undefined, task), final: { text: "", isTruncated: true, at: Date.now() } });
    }
    const follow = (terminal: Terminal): void => this.follow(terminal);
    registry.events.on("lifecycle", follow).on("status", follow);
    origins.events.on("changed", () => this.dropUngranted());
    this.dropUngranted();
    for (const terminal of [...this.terminals.values()]) follow(terminal);
    for (const task of this.all()) if (task.closing) this.close(task).catch(() => {});
  }

  all(): TaskRecord[] {
    return this.byId.all();
  }

  of(origin: Origin): TaskRecord[] {
    return this.all().filter(({ grantee }) => grantee === granteeOf(origin));
  }

  get(id: string): TaskRecord | undefined {
    return this.byId.get(id);
  }

  find(origin: Origin, id: string): TaskRecord {
    const task = this.byId.get(id);
    if (task?.grantee === granteeOf(origin)) return task;
    const remedy = "Use a taskID from `list`, which is neither a request id nor a pane id.";
    if (
      task ||
      this.panes.byId.has(id) ||
      this.registry.all().some(({ kind }) => kind.type === "task" && kind.taskId === id)
    )
      throw new TermcueError("targetNotOwned", `That is not a task of this agent's. ${remedy}`);
    throw new TermcueError("targetNotFound", `There is no such task. ${remedy}`);
  }

  /** Until its pane has closed. */
  terminalOf(task: TaskRecord): Terminal | undefined {
    return this.terminals.get(task);
  }

  /** The record goes to the keeper before the program does, so that no engine finds a program without it. */
  async start(task: TaskRecord, launch: () => Promise<unknown>): Promise<void> {
    this.byId.set(task.id, task);
    const starting = launch();
    const terminal = this.registry.get(task.terminal);
    if (terminal) this.terminals.set(task, terminal);
    await starting.catch((error) => {
      this.drop(task);
      throw error;
    });
  }

  /** The decision goes to the keeper first, so that the next engine finishes what this one began. */
  async close(task: TaskRecord): Promise<void> {
    const terminal = this.terminals.get(task);
    if (!terminal) return;
    if (!terminal.ended) this.update(task, { closing: true });
    await (terminal.killing ?? terminal.kill());
  }

  /** Brings the revision up to date. Text is compared only here, so a task that nobody reads costs nothing. */
  look(task: TaskRecord): Capture {
    const terminal = this.terminals.get(task);
    if (!terminal) return { text: task.final?.text ?? "", isTruncated: task.final?.isTruncated ?? false };
    const shown = capture(terminal);
    this.update(task, { ...statusOf(terminal, task), textHash: fingerprint(shown.text) });
    terminal.releaseLog();
    return shown;
  }

  describe(task: TaskRecord): Task {
    return this.snapshot(task).task;
  }

  snapshot(task: TaskRecord): Snapshot {
    const shown = this.look(task);
    const { id, pane, workspace, policy, revision, state, controller, exitCode } = task;
    task.tab = this.panes.arrangement.locationOf(pane)?.tab.id ?? task.tab;
    const ids = { taskID: id, paneID: pane, tabID: task.tab, workspaceID: workspace };
    const cue = cueOf(this.terminals.get(task));
    return { task: { ...ids, policy, revision, state, owner: controller, exitCode, cue }, ...shown };
  }

  private dropUngranted(): void {
    for (const task of this.all()) if (!this.origins.isGranted(task.grantee)) this.drop(task);
  }

  /** A task stays for as long as its pane does, or its agent could neither read nor close it. */
  private dropOldest(grantee: string): void {
    const closed = this.all().flatMap((task) =>
      task.grantee === grantee && task.final ? { task, at: task.final.at } : [],
    );
    for (const { task } of closed.sort((a, b) => a.at - b.at).slice(0, -TASK_LIMITS.retained)) this.drop(task);
  }

  private follow(terminal: Terminal): void {
    const { kind, closed, log } = terminal;
    const task = kind.type === "task" ? this.byId.get(kind.taskId) : undefined;
    const removed = terminal.lifecycle === "removed";
    if (!task || !this.terminals.has(task) || !this.origins.isGranted(task.grantee)) return;
    // It could not start, and `start` drops its task.
    if (removed && terminal.pid === 0) return;
    this.update(task, statusOf(terminal, task));
    // What the program left running would end with the pane, and a log that the disk refused is no capture.
    const done = task.policy === "close-on-success" && task.state === "succeeded" && closed && !log.failed;
    if (!removed && !done) return;
    this.update(task, { final: { ...this.look(task), at: Date.now() } });
    this.terminals.delete(task);
    this.dropOldest(task.grantee);
    if (!removed) terminal.remove();
  }

  private update(task: TaskRecord, changes: Partial<TaskRecord>): void {
    const differing = Object.keys(changes).filter((key) => changes[key as never] !== task[key as never]);
    if (differing.length === 0 || !this.byId.get(task.id)) return;
    Object.assign(task, changes);
    if (differing.some((key) => key !== "final" && key !== "closing")) task.revision++;
    this.byId.set(task.id, task);
  }

  private drop(task: TaskRecord): void {
    this.byId.delete(task.id);
    this.terminals.delete(task);
  }
}
