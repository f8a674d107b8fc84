import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { LIMITS, setting } from "../../protocol/limits.js";
import type { StateFolder } from "../../store/folders.js";
import type { Registry } from "../core/registry.js";
import type { FormerTerminals } from "./former-terminals.js";
import type { Saver } from "./saver.js";

const ALL_LOGS_BYTES = setting("TERMCUE_ALL_LOGS_BYTES", LIMITS.allLogsBytes);
/** A sweep runs after this much output, which goes into two logs, and leaves room for twice that again. */
const SWEEP_BYTES = ALL_LOGS_BYTES / 32;
const SWEEP_MS = 3600_000;
/** What a terminal's folder takes before it has any output. */
const EMPTY_BYTES = 16_384;

interface Usage {
  id: string;
  bytes: number;
  changedAt: number;
}

/** Keeps the logs within their limits of age and total size. */
export class Retention {
  private written = 0;
  private sweeping = false;

  constructor(
    private readonly folder: StateFolder,
    private readonly registry: Registry,
    private readonly saver: Saver,
    private readonly former: FormerTerminals,
  ) {}

  start(): void {
    const sweepAll = (): void => {
      this.sweepSoon();
      this.former.sweep().catch((error) => console.error(error));
    };
    setInterval(sweepAll, SWEEP_MS);
    sweepAll();
  }

  onOutput(bytes: number, isLast: boolean): void {
    this.written += bytes + (isLast ? EMPTY_BYTES : 0);
    if (this.written > SWEEP_BYTES) this.sweepSoon();
  }

  private sweepSoon(): void {
    if (this.sweeping) return;
    this.sweeping = true;
    this.written = 0;
    this.sweep()
      .catch((error) => console.error(error))
      .finally(() => {
        this.sweeping = false;
        this.onOutput(0, false);
      });
  }

  /** The oldest ended terminals go first. If that is not enough, the largest running ones lose their middles. */
  private async sweep(): Promise<void> {
    const usages: Usage[] = [];
    const names = existsSync(this.folder.logs) ? readdirSync(this.folder.logs) : [];
    for (const id of names.filter((name) => /^[a-z\d]{8}$/.test(name))) {
      await setImmediate();
      usages.push(this.measure(id));
    }
    let excess = usages.reduce((sum, { bytes }) => sum + bytes, 0) - (ALL_LOGS_BYTES - 4 * SWEEP_BYTES);
    for (const { id, bytes, changedAt } of usages.sort((a, b) => a.changedAt - b.changedAt)) {
      const terminal = this.registry.get(id);
      if (excess <= 0 && Date.now() - changedAt < LIMITS.logAgeMs) break;
      if (terminal && (!terminal.closed || terminal.hasWaits)) continue;
      terminal?.remove();
      rmSync(join(this.folder.logs, id), { recursive: true, force: true });
      excess -= bytes;
      await setImmediate();
    }
    for (const { id, bytes } of usages.sort((a, b) => b.bytes - a.bytes)) {
      const terminal = this.registry.get(id);
      if (excess <= 0 || !terminal || terminal.closed) continue;
      // Each running terminal may keep an equal share, a half of it in each log.
      const keepBytes = Math.floor(ALL_LOGS_BYTES / 4 / this.registry.all().length);
      this.saver.trim(terminal, keepBytes);
      await terminal.program.trimRawLog(keepBytes).catch(() => {});
      excess -= bytes - this.measure(id).bytes;
    }
  }

  private measure(id: string): Usage {
    const files = (["plain", "raw", "timing"] as const).flatMap(
      (kind) => statSync(this.folder.logFile(id, kind), { throwIfNoEntry: false }) ?? [],
    );
    return {
      id,
      bytes: Math.max(
        EMPTY_BYTES,
        files.reduce((sum, { size }) => sum + size, 0),
      ),
      changedAt: Math.max(0, ...files.map(({ mtimeMs }) => mtimeMs)),
    };
  }
}
