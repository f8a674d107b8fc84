import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { KiB, MiB } from "../../protocol/limits.js";
import type { StateFolder } from "../../store/folders.js";
import { LOG_BYTES } from "../../store/log-file.js";
import type { KeeperLink } from "../core/keeper-link.js";
import type { TerminalStore } from "../core/registry.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Records } from "./records.js";

/** Bounds what a new engine has to replay, and what the keeper holds for it. A checkpoint takes about a millisecond. */
const CHECKPOINT_BYTES = 4 * MiB;
const CHECKPOINT_MS = 2000;
/** Counted for each event, since a program that writes line by line makes many, and each takes time to replay. */
const EVENT_BYTES = 2 * KiB;

/**
 * Saves each terminal in two places. The keeper holds its last checkpoint and the events since, in memory, for a new engine
 * to replay: unlike the raw log, that works on a full disk and after a trim, and has input and resizes in their order. A
 * record on disk serves only a later keeper.
 */
export class Saver implements TerminalStore {
  /** The terminals that the keeper holds, with the output that each has had since its checkpoint. */
  private readonly held = new Map<Terminal, number>();
  private readonly changed = new Map<Terminal, NodeJS.Timeout>();
  /** The terminals whose records the disk refused. */
  private readonly unrecorded = new Set<Terminal>();
  private retryTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
    private readonly records: Records,
  ) {}

  create(terminal: Terminal): void {
    this.follow(terminal);
    this.folder.attempt(() => {
      mkdirSync(dirname(terminal.log.path));
      terminal.log.append(Buffer.alloc(0));
      this.records.write(terminal);
    });
    this.hold(terminal);
  }

  discard(terminal: Terminal): void {
    rmSync(dirname(terminal.log.path), { recursive: true, force: true });
  }

  /** Saves each of the terminal's changes from now on. */
  follow(terminal: Terminal): void {
    terminal.events
      .on("metadata", () => this.saveMetadata(terminal))
      .on("openingLog", () => this.restoreLog(terminal))
      .on("applied", (bytes) => this.eventApplied(terminal, bytes))
      .on("lifecycle", (stage) => {
        if (stage === "removed") this.forget(terminal);
        else if (stage === "running") this.saveSoon(terminal);
      });
  }

  /** The keeper holds the terminal's program. */
  hold(terminal: Terminal): void {
    this.held.set(terminal, 0);
  }

  private saveMetadata(terminal: Terminal): void {
    if (this.held.has(terminal)) {
      this.keeper.tell("metadata", { id: terminal.id, metadata: terminal.metadata });
      this.saveSoon(terminal);
    } else if (terminal.lifecycle !== "removed") this.record(terminal);
  }

  private eventApplied(terminal: Terminal, bytes: number): void {
    const unsaved = (this.held.get(terminal) ?? 0) + bytes + EVENT_BYTES;
    this.held.set(terminal, unsaved);
    if (terminal.log.fileBytes > LOG_BYTES) this.trim(terminal);
    else if (unsaved > CHECKPOINT_BYTES && !terminal.midEvent) this.checkpoint(terminal);
    // An exit status should reach the disk at once, but the reply that carries it goes first.
    if (terminal.ended && bytes === 0) setImmediate(() => this.saveExit(terminal));
    this.saveSoon(terminal);
  }

  trim(terminal: Terminal, keepBytes?: number): void {
    if (!terminal.midEvent) terminal.log.trim(keepBytes, () => this.checkpoint(terminal));
  }

  /** Makes its log again if that was deleted, and its record. */
  restore(terminal: Terminal): void {
    if (terminal.midEvent) return;
    this.restoreLog(terminal);
    this.record(terminal);
    terminal.log.close();
  }

  /** The last checkpoint describes the file that was deleted. */
  private restoreLog(terminal: Terminal): void {
    if (terminal.log.restore() && this.held.has(terminal)) this.checkpoint(terminal);
  }

  private forget(terminal: Terminal): void {
    clearTimeout(this.changed.get(terminal));
    this.changed.delete(terminal);
    this.unrecorded.delete(terminal);
    this.records.remove(terminal.id);
    if (this.held.delete(terminal)) this.keeper.tell("forget", { id: terminal.id });
  }

  saveAll(): void {
    for (const terminal of new Set([...this.changed.keys(), ...this.unrecorded])) this.record(terminal);
  }

  saveSoon(terminal: Terminal): void {
    if (!this.changed.has(terminal))
      this.changed.set(
        terminal,
        setTimeout(() => this.save(terminal), CHECKPOINT_MS),
      );
  }

  /** A command without a name can wait if its caller has heard, or is about to. Of a run of them, most are gone by their turn. */
  private saveExit(terminal: Terminal): void {
    const heard = terminal.cursors.state.exitReported || terminal.isAwaited;
    if (!(terminal.isUnnamed && heard)) this.save(terminal);
  }

  private save(terminal: Terminal): void {
    clearTimeout(this.changed.get(terminal));
    // The rest of the event asks for another save.
    if (!this.changed.delete(terminal) || terminal.midEvent) return;
    if (terminal.closed) terminal.display.screen.rest();
    this.checkpoint(terminal);
    this.record(terminal);
    terminal.log.close();
  }

  private checkpoint(terminal: Terminal): void {
    const { id, metadata, progress } = terminal;
    // A redraw may have moved cursors, and the event that says so is about to be dropped.
    this.keeper.tell("metadata", { id, metadata });
    this.keeper.tell("checkpoint", { id, seq: progress.seq }, Buffer.from(JSON.stringify(terminal.checkpoint)));
    this.held.set(terminal, 0);
  }

  private record(terminal: Terminal): void {
    try {
      this.records.write(terminal);
      this.unrecorded.delete(terminal);
    } catch {
      // On a full disk the previous record stands, and the keeper still holds the rest.
      this.unrecorded.add(terminal);
      this.retryTimer ??= setTimeout(() => this.recordAgain(), CHECKPOINT_MS);
    }
  }

  /** A terminal that has ended never changes again, so nothing else would bring its exit status to the disk. */
  private recordAgain(): void {
    this.retryTimer = undefined;
    for (const terminal of this.unrecorded) {
      this.record(terminal);
      if (this.unrecorded.has(terminal)) return;
    }
  }
}
