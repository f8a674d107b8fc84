import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { WorkspaceSnapshot } from "../../protocol/workspace.js";
import { spaceOf } from "../../store/space.js";
import type { Registry } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Origins } from "../supervision/origins.js";
import { Arrangement, type Target } from "./arrangement.js";
import type { LayoutFile, StoredLayout, StoredPane } from "./layout-file.js";
import { isShown } from "./summary.js";

/** Long enough that the programs which a shutdown ends just before the engine keep their panes. */
const TIDY_MS = 2000;

/** What each pane holds. Ordinary terminals get theirs only when someone looks, so that a quick command pays nothing. */
export class Panes {
  /** `changed` comes after the code that made the change has run to its end. */
  readonly events = new EventEmitter<{ changed: [] }>().setMaxListeners(0);
  readonly arrangement: Arrangement;
  readonly byId: Map<string, StoredPane>;
  focus: WorkspaceSnapshot["focus"];
  /** Rises with each change. */
  changes = 0;
  private ending: StoredLayout["ending"];
  private tidying: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: LayoutFile,
    private readonly bootId: string,
    private readonly registry: Registry,
    private readonly origins: Origins,
  ) {
    const stored = file.read();
    this.arrangement = new Arrangement(stored?.workspaces ?? []);
    this.byId = new Map(stored?.panes.map((pane) => [pane.id, pane]));
    registry.events.on("lifecycle", () => this.tidySoon());
    origins.events.on("changed", () => this.tidySoon());
    if (!stored || stored.bootId === bootId || stored.ending === "idle") return;
    for (const pane of this.byId.values()) pane.dormant = pane.revives;
    this.changed();
  }

  terminalOf(pane: string): Terminal | undefined {
    return this.registry.get(this.byId.get(pane)?.terminal ?? "");
  }

  paneOf(terminal: Terminal): string | undefined {
    this.reconcile();
    return [...this.byId.values()].find((pane) => pane.terminal === terminal.id)?.id;
  }

  /** Its terminal or origin must be there before this turn of the event loop ends. */
  add(pane: StoredPane, target: Target): void {
    this.arrangement.put(pane.id, target);
    this.byId.set(pane.id, pane);
    this.changed();
  }

  bringForward(pane: string, byAgent: boolean): void {
    this.arrangement.bringForward(pane);
    // The clock, so that a new engine's first differs too.
    this.focus = { pane, count: Math.max(Date.now(), (this.focus?.count ?? 0) + 1), byAgent };
    this.changed();
  }

  /** Drops the panes that hold nothing any more, and gives a tab to each terminal that has no pane. */
  reconcile(): void {
    const empty = this.empty();
    const placed = new Set([...this.byId.values()].map(({ terminal }) => terminal));
    const unplaced = this.registry.all().filter((terminal) => isShown(terminal) && !placed.has(terminal.id));
    // New tabs come first, so that a workspace outlasts the replacement of its only terminal.
    for (const { id, spec, isPersonal } of unplaced) {
      const pane = { id: randomUUID(), terminal: id, cwd: spec.cwd, revives: isPersonal };
      this.arrangement.put(pane.id, { space: isPersonal ? spaceOf({ cwd: spec.cwd }) : spec.space });
      this.byId.set(pane.id, pane);
    }
    for (const { id } of empty) {
      this.arrangement.take(id);
      this.byId.delete(id);
    }
    if (unplaced.length + empty.length > 0) this.changed();
  }

  /** Call it after any change to a pane or to the arrangement. */
  changed(): void {
    this.changes++;
    if (!this.ending) this.save();
    queueMicrotask(() => this.events.emit("changed"));
  }

  /** Stores the layout as it is, before the end of every program empties it. */
  freeze(asked: boolean): void {
    if (this.ending) return;
    // With no shell open and nothing arranged, there is nothing to come back to.
    if (this.byId.size > 0 || this.registry.all().some(({ isPersonal }) => isPersonal)) this.reconcile();
    this.ending = asked ? "stopped" : "idle";
    if (this.changes > 0 || this.byId.size > 0) this.save();
  }

  private empty(): StoredPane[] {
    const hosting = new Set(this.origins.all().map(({ pane }) => pane));
    return [...this.byId.values()].filter(({ id, terminal, dormant }) => {
      const held = this.terminalOf(id);
      return !dormant && !(terminal ? held && (isShown(held) || held.lifecycle === "starting") : hosting.has(id));
    });
  }

  /** Even if nobody looks, a pane that has closed must leave the file, or it would come back after a reboot. */
  private tidySoon(): void {
    if (this.byId.size === 0) return;
    this.tidying ??= setTimeout(() => {
      this.tidying = undefined;
      if (this.empty().some(({ revives }) => revives)) this.reconcile();
    }, TIDY_MS);
  }

  private save(): void {
    const { bootId, ending, arrangement } = this;
    this.file.write({ bootId, ending, workspaces: arrangement.workspaces, panes: [...this.byId.values()] });
  }
}
