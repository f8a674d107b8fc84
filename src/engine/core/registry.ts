import { EventEmitter } from "node:events";
import { quote, TermcueError } from "../../protocol/errors.js";
import type { Launch } from "../../protocol/keeper.js";
import { LIMITS } from "../../protocol/limits.js";
import type { Scope, TerminalRef } from "../../protocol/requests.js";
import type { StateFolder } from "../../store/folders.js";
import { spaceOf } from "../../store/space.js";
import type { KeeperLink } from "./keeper-link.js";
import { STATE_VERSION, type TerminalSpec } from "./terminal/state.js";
import { Terminal } from "./terminal/terminal.js";

const nameKey = (space: string, name: string): string => `${name}\0${space}`;

/** The events of all terminals, as `TerminalEvents` describes them. */
export interface RegistryEvents {
  lifecycle: [terminal: Terminal];
  status: [terminal: Terminal];
}

/** Where terminals are saved. It follows each through its events. */
export interface TerminalStore {
  /** Makes a new terminal's files, or throws. */
  create(terminal: Terminal): void;
  /** Deletes the logs of one that could not start. */
  discard(terminal: Terminal): void;
}

/** Every terminal, by id and by name, from its start to its removal. */
export class Registry {
  readonly events = new EventEmitter<RegistryEvents>().setMaxListeners(0);
  private readonly byId = new Map<string, Terminal>();
  private readonly byName = new Map<string, Terminal>();
  private lastNumber = 0;

  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
    private readonly store: TerminalStore,
  ) {}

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

  spacesWith(name: string, mayReach: (terminal: Terminal) => boolean): string[] {
    return [...this.byName.values()].flatMap((each) =>
      each.spec.name === name && mayReach(each) ? each.spec.space : [],
    );
  }

  freshName(space: string, prefix: string, isReserved?: (name: string) => boolean): string {
    for (;;) {
      const name = `${prefix}-${++this.lastNumber}`;
      if (!this.named(space, name) && !isReserved?.(name)) return name;
    }
  }

  /** The terminal has its name at once, so that two calls cannot both start it. */
  async start(spec: TerminalSpec, launch: Launch): Promise<Terminal> {
    if (this.byId.size >= LIMITS.terminals && this.all().filter(({ ended }) => !ended).length >= LIMITS.terminals) {
      throw new TermcueError(
        "resourceLimit",
        `${LIMITS.terminals} terminals are running, which is the limit. Kill some.`,
      );
    }
    const terminal = new Terminal({ version: STATE_VERSION, spec }, undefined, 0, this.folder, this.keeper);
    const replaced = this.named(spec.space, spec.name);
    try {
      this.store.create(terminal);
      this.add(terminal);
      await terminal.start(launch);
    } catch (error) {
      terminal.remove();
      this.store.discard(terminal);
      if (replaced && replaced.lifecycle !== "removed") this.byName.set(nameKey(spec.space, spec.name), replaced);
      throw error;
    }
    replaced?.kill().catch(() => {});
    this.evict();
    return terminal;
  }

  /** Takes in the terminals that a new engine has recovered. Of two with one name, the older was being replaced. */
  adopt(terminals: Terminal[]): void {
    for (const terminal of terminals.toSorted((a, b) => a.spec.createdAt - b.spec.createdAt)) {
      const { space, name } = terminal.spec;
      this.named(space, name)
        ?.kill()
        .catch(() => {});
      this.add(terminal);
      if (terminal.isUnnamed) this.lastNumber = Math.max(this.lastNumber, Number(/\d+$/.exec(name)?.[0] ?? 0));
    }
  }

  private add(terminal: Terminal): void {
    const key = nameKey(terminal.spec.space, terminal.spec.name);
    this.byId.set(terminal.id, terminal);
    this.byName.set(key, terminal);
    terminal.events.on("status", () => this.events.emit("status", terminal));
    terminal.events.on("lifecycle", (stage) => {
      if (stage === "removed") this.byId.delete(terminal.id);
      if (stage === "removed" && this.byName.get(key) === terminal) this.byName.delete(key);
      this.events.emit("lifecycle", terminal);
    });
  }

  private evict(): void {
    const over = this.all().filter(({ closed, hasWaits }) => closed && !hasWaits);
    // An exec session is kept for as long as its owner's limit says.
    const spent = over
      .filter(({ isSpent, cursors }) => isSpent && !cursors.state.session)
      .slice(0, -LIMITS.endedOneShots);
    for (const terminal of new Set([...spent, ...over.slice(0, -LIMITS.terminals)])) terminal.remove();
  }
}
