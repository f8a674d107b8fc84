import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { StateFolder } from "../../store/folders.js";
import { replaceFile } from "../../store/replace-file.js";
import type { KeeperLink } from "../core/keeper-link.js";
import { Terminal } from "../core/terminal/terminal.js";
import { metadataOf, RECORD_VERSION, recordOf, type TerminalRecord } from "./record-format.js";

/** The terminals' records on disk, one file each. */
export class Records {
  constructor(
    private readonly folder: StateFolder,
    private readonly keeper: KeeperLink,
    private readonly bootId: string,
  ) {}

  write(terminal: Terminal): void {
    replaceFile(this.path(terminal.id), JSON.stringify(recordOf(terminal, this.bootId)));
  }

  remove(id: string): void {
    rmSync(this.path(id), { force: true });
  }

  /** The terminals of earlier keepers. A record that cannot be read is left in place. */
  load(isHeld: (id: string) => boolean): Terminal[] {
    const ids = readdirSync(this.folder.records).flatMap((file) => /^(\w+)\.json$/.exec(file)?.[1] ?? []);
    return ids.flatMap((id) => {
      try {
        return isHeld(id) ? [] : this.revive(JSON.parse(readFileSync(this.path(id), "utf8")));
      } catch (error) {
        console.error(`Cannot load the record ${this.path(id)}:`, error);
        return [];
      }
    });
  }

  private revive(record: TerminalRecord): Terminal[] {
    if (record.version > RECORD_VERSION) throw new Error(`it has format ${record.version}, from a newer termcue`);
    // This keeper would hold it, had the engine not died just before starting it or just after killing it.
    if (record.bootId === this.bootId) {
      this.remove(record.about.id);
      return [];
    }
    const { checkpoint } = record;
    const terminal = new Terminal(metadataOf(record), checkpoint, record.pid, this.folder, this.keeper);
    if (!checkpoint.progress.closed) terminal.closeUnobserved();
    terminal.log.close();
    return [terminal];
  }

  private path(id: string): string {
    return join(this.folder.records, `${id}.json`);
  }
}
