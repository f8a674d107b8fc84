import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { quote, TermcueError } from "../protocol/errors.js";
import type { Held, Launch, StampedEvent } from "../protocol/keeper.js";
import { LIMITS } from "../protocol/limits.js";
import type { Scope, TerminalRef } from "../protocol/requests.js";
import type { Killed } from "../protocol/types.js";
import type { StateFolder } from "../store/folders.js";
import { spaceOf } from "../store/space.js";
import type { Call } from "./call.js";
import { Intake } from "./intake.js";
import type { KeeperLink } from "./keeper-link.js";
import type { Records } from "./records.js";
import type { Saver } from "./saver.js";
import { type About, type Note, STATE_VERSION } from "./terminal/state.js";
import { Terminal } from "./terminal/terminal.js";

const nameKey = (space: string, name: string): string => `${name}\0${space}`;

/** Every terminal, by id and by name, from its start to its removal. */
export class Registry {
  private readonly byId = new Map<string, Terminal>();
  private readonly byName = new Map<string, Terminal>();
  private readonly intake: Intake;
  private lastNumber = 0;
  /** Told when a terminal starts, ends, goes or changes hands. */
  readonly watchers = new Set<() => void>();

  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
    private readonly records: Records,
    private readonly saver: Saver,
  ) {
    this.intake = new Intake(keeper, saver, () => this.announce());
  }

  /** Oldest first. */
  all(): Terminal[] {
    return [...this.byId.values()];
  }

  get(id: string): Terminal | undefined {
    return this.byId.get(id);
  }

  named(space: string, name: string): Terminal | undefined {
    return this.byName.get(nameKey(space, name));
  }

  find({ name, id }: TerminalRef, scope: Scope, mayReach: (terminal: Terminal) => boolean): Terminal {
    const terminal = id === undefined ? this.named(spaceOf(scope), name) : this.byId.get(id);
    if (terminal) return terminal;
    if (id !== undefined) {
      throw new TermcueError(
        "terminalNotFound",
        `The terminal ${quote(name)} was killed or replaced. Open or get it again.`,
      );
    }
    const spaces = this.spacesWith(name, mayReach).slice(0, 5).map(quote);
    const next =
      spaces.length > 0 ? `It exists in ${spaces.join(", ")}: use that directory.` : "List the terminals, or open it.";
    throw new TermcueError(
      "terminalNotFound",
      `No terminal is named ${quote(name)} in ${quote(spaceOf(scope))}. ${next}`,
    );
  }

  /** The terminal that an earlier try of this call started. */
  startedBy({ retry, key }: Call): Terminal | undefined {
    return retry ? this.all().find(({ about }) => about.createdBy === key) : undefined;
  }

  spacesWith(name: string, mayReach: (terminal: Terminal) => boolean): string[] {
    return [...this.byName.values()].flatMap((each) =>
      each.about.name === name && mayReach(each) ? each.about.space : [],
    );
  }

  freshName(space: string, prefix: string): string {
    while (this.named(space, `${prefix}-${++this.lastNumber}`));
    return `${prefix}-${this.lastNumber}`;
  }

  /** The terminal has its name at once, so that two calls cannot both start it. */
  async start(about: About, launch: Launch): Promise<Terminal> {
    if (this.byId.size >= LIMITS.terminals && this.all().filter(({ ended }) => !ended).length >= LIMITS.terminals) {
      throw new TermcueError(
        "resourceLimit",
        `${LIMITS.terminals} terminals are running, which is the limit. Kill some.`,
      );
    }
    const terminal = new Terminal({ version: STATE_VERSION, about }, undefined, 0, this.folder);
    const replaced = this.named(about.space, about.name);
    const logs = dirname(terminal.log.path);
    try {
      this.folder.attempt(() => {
        mkdirSync(logs);
        terminal.log.append(Buffer.alloc(0));
        this.records.write(terminal);
      });
      this.add(terminal);
      this.saver.hold(terminal);
      const spawned = this.keeper.ask("spawn", { ...launch, note: terminal.note });
      terminal.started = spawned;
      terminal.pid = (await spawned).pid;
    } catch (error) {
      this.remove(terminal);
      rmSync(logs, { recursive: true, force: true });
      if (replaced) this.add(replaced);
      throw error;
    }
    this.saver.saveSoon(terminal);
    if (replaced) void this.kill(replaced).catch(() => {});
    this.evict();
    this.announce();
    return terminal;
  }

  kill(terminal: Terminal): Promise<Killed> {
    const killed = this.end(terminal);
    terminal.dying = killed.catch(() => {});
    return killed;
  }

  private async end(terminal: Terminal): Promise<Killed> {
    const { id, about, progress, shell } = terminal;
    await terminal.started;
    const killed = progress.closed
      ? { detached: [] }
      : await this.keeper.ask("kill", { id, shell: shell !== undefined });
    // A process that outlasts SIGKILL must not leave its waits hanging.
    if (!terminal.ended)
      this.onEvent(
        {
          kind: "exit",
          exit: { exitCode: null, signal: null },
          leftovers: [],
          id,
          seq: progress.seq + 1,
          at: Date.now(),
        },
        Buffer.alloc(0),
      );
    this.remove(terminal);
    return { name: about.name, ...killed };
  }

  /** The logs stay. */
  remove(terminal: Terminal): void {
    const { space, name } = terminal.about;
    terminal.removed = true;
    this.byId.delete(terminal.id);
    if (this.named(space, name) === terminal) this.byName.delete(nameKey(space, name));
    this.saver.forget(terminal);
    this.announce();
    terminal.log.close();
  }

  onHeld({ pid, note }: Held, checkpoint: Buffer): void {
    const saved = checkpoint.length > 0 ? JSON.parse(checkpoint.toString()) : undefined;
    const terminal = new Terminal(note as Note, saved, pid, this.folder);
    terminal.log.recover();
    this.add(terminal);
    this.saver.hold(terminal);
  }

  onEvent(event: StampedEvent, body: Buffer): void {
    const terminal = this.byId.get(event.id);
    if (!terminal) return;
    this.intake.add(terminal, event, body);
  }

  /** Call it once the keeper has replayed all that it holds. */
  finishRecovery(): void {
    const held = this.all();
    this.intake.replaying = false;
    for (const terminal of held) {
      terminal.log.cutToSize();
      this.saver.saveSoon(terminal);
    }
    const all = [...held, ...this.records.load((id) => this.byId.has(id))];
    this.byId.clear();
    this.byName.clear();
    for (const terminal of all.sort((a, b) => a.about.createdAt - b.about.createdAt)) {
      const { space, name, unnamed } = terminal.about;
      const replaced = this.named(space, name);
      this.add(terminal);
      if (replaced) void this.kill(replaced).catch(() => {});
      if (unnamed) this.lastNumber = Math.max(this.lastNumber, Number(/\d+$/.exec(name)?.[0] ?? 0));
    }
  }

  announce(): void {
    for (const watcher of this.watchers) watcher();
  }

  private add(terminal: Terminal): void {
    this.byId.set(terminal.id, terminal);
    this.byName.set(nameKey(terminal.about.space, terminal.about.name), terminal);
  }

  private evict(): void {
    const over = this.all().filter(({ progress, watchers }) => progress.closed && watchers.size === 0);
    // An exec session is kept for as long as its owner's limit says.
    const spent = over.filter((each) => isSpent(each) && !each.cursors.state.session).slice(0, -LIMITS.endedOneShots);
    for (const terminal of new Set([...spent, ...over.slice(0, -LIMITS.terminals)])) this.remove(terminal);
  }
}

/** A command without a name whose end its caller has heard of, or a person's shell that they left, with nothing running. */
export function isSpent({ about, cursors, progress }: Terminal): boolean {
  const heard = cursors.state.exitReported || (about.personal === true && !about.within);
  return about.unnamed && heard && (progress.closed || progress.leftovers?.length === 0);
}
