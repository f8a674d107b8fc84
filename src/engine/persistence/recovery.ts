import type { HeldProgram, StampedEvent } from "../../protocol/keeper.js";
import type { StateFolder } from "../../store/folders.js";
import type { KeeperLink } from "../core/keeper-link.js";
import type { Metadata } from "../core/terminal/state.js";
import { Terminal } from "../core/terminal/terminal.js";
import type { Records } from "./records.js";
import type { Saver } from "./saver.js";

/** Rebuilds the terminals when an engine starts: from what the keeper replays, and from earlier keepers' records. */
export class Recovery {
  private readonly held = new Map<string, Terminal>();

  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
    private readonly records: Records,
    private readonly saver: Saver,
  ) {}

  onHeld({ pid, metadata }: HeldProgram, checkpoint: Buffer): void {
    const saved = checkpoint.length > 0 ? JSON.parse(checkpoint.toString()) : undefined;
    const terminal = new Terminal(metadata as Metadata, saved, pid, this.folder, this.keeper);
    terminal.log.recover();
    this.held.set(terminal.id, terminal);
    this.saver.follow(terminal);
    this.saver.hold(terminal);
  }

  onEvent(event: StampedEvent, body: Buffer): void {
    this.held.get(event.id)?.receive(event, body, true);
  }

  /** Call it once the keeper has replayed all that it holds. Returns every terminal. */
  finish(): Terminal[] {
    for (const terminal of this.held.values()) {
      terminal.log.cutToSize();
      this.saver.saveSoon(terminal);
    }
    const recorded = this.records.load((id) => this.held.has(id));
    for (const terminal of recorded) this.saver.follow(terminal);
    const all = [...this.held.values(), ...recorded];
    this.held.clear();
    return all;
  }
}
