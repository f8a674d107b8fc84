import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { errnoOf } from "../../protocol/errors.js";
import { fingerprint, type StateFolder } from "../../store/folders.js";
import { replaceFile } from "../../store/replace-file.js";
import type { KeeperLink } from "../core/keeper-link.js";
import type { Principal } from "../core/terminal/kind.js";
import { Terminal } from "../core/terminal/terminal.js";
import { metadataOf, RECORD_VERSION, recordOf, type TerminalRecord } from "./record-format.js";

/** The records of the last two terminals that had each name, so that their logs can be read for as long as they are kept. */
export class FormerTerminals {
  private readonly directory: string;

  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
  ) {
    this.directory = join(folder.records, "former");
  }

  /** `openedBy` is the supervised agent that had it last. It passes to no other. */
  add(terminal: Terminal, openedBy: Principal | undefined): void {
    const { space, name } = terminal.spec;
    const record = recordOf(terminal, "", false);
    try {
      mkdirSync(this.directory, { recursive: true });
      if (this.has(space, name)) renameSync(this.path(space, name, 0), this.path(space, name, 1));
      const kept = { ...record, about: { ...record.about, within: openedBy }, exclusive: true };
      replaceFile(this.path(space, name, 0), JSON.stringify(kept));
    } catch {
      // On a full disk the log stays where it is, but cannot be found by its name.
    }
  }

  has(space: string, name: string): boolean {
    return existsSync(this.path(space, name, 0));
  }

  /** `age` is 0 for the last that had the name, and 1 for the one before. No change to the result is saved. */
  find(space: string, name: string, age: 0 | 1): Terminal | undefined {
    const record = this.load(this.path(space, name, age));
    if (record?.about.space !== space || record.about.name !== name) return undefined;
    const terminal = new Terminal(metadataOf(record), record.checkpoint, record.pid, this.folder, this.keeper);
    if (!terminal.closed) terminal.closeUnobserved();
    terminal.remove();
    return terminal;
  }

  /** Deletes the records whose logs are gone. */
  async sweep(): Promise<void> {
    for (const file of existsSync(this.directory) ? readdirSync(this.directory) : []) {
      await setImmediate();
      this.load(join(this.directory, file));
    }
  }

  private load(path: string): TerminalRecord | undefined {
    try {
      const record: TerminalRecord = JSON.parse(readFileSync(path, "utf8"));
      if (record.version > RECORD_VERSION) return undefined;
      if (existsSync(this.folder.logFile(record.about.id, "plain"))) return record;
      rmSync(path);
    } catch (error) {
      if (errnoOf(error) !== "ENOENT") console.error(`Cannot load the record ${path}:`, error);
    }
    return undefined;
  }

  private path(space: string, name: string, age: 0 | 1): string {
    return join(this.directory, `${fingerprint(`${name}\0${space}`)}.${age}.json`);
  }
}
