import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../../protocol/workspace.js";
import type { StateFolder } from "../../store/folders.js";
import { replaceFile } from "../../store/replace-file.js";
import { KeeperMap, type KeeperStorage } from "../persistence/keeper-map.js";

/** A change that an older file would not satisfy needs a migration. */
const LAYOUT_VERSION = 1;

export interface StoredPane {
  id: string;
  terminal?: string;
  cwd: string;
  /** It holds a person's shell, an origin or a task, and so comes back with a shell after termcue has stopped. */
  revives: boolean;
  dormant?: boolean;
}

export interface StoredLayout {
  /** Of the keeper under which it was written. */
  bootId: string;
  /** How that keeper ended, if it said. */
  ending?: "stopped" | "idle";
  workspaces: Workspace[];
  panes: StoredPane[];
}

/** The workspaces on disk. */
export class LayoutFile {
  private readonly path: string;
  /** A file that a newer termcue wrote is left for it. */
  private foreign = false;
  /** What could not be written. The next engine needs it, since origins and tasks name their panes. */
  private readonly unwritten: KeeperMap<StoredLayout>;

  constructor(folder: StateFolder, storage: KeeperStorage) {
    this.unwritten = new KeeperMap(storage, "layout/");
    this.path = join(folder.records, "workspaces.layout.json");
  }

  read(): StoredLayout | undefined {
    const stored = this.load();
    return this.unwritten.get("last") ?? stored;
  }

  write(layout: StoredLayout): void {
    if (!this.foreign && this.store(layout)) this.unwritten.delete("last");
    else this.unwritten.set("last", layout);
  }

  private load(): StoredLayout | undefined {
    if (!existsSync(this.path)) return undefined;
    try {
      const stored = JSON.parse(readFileSync(this.path, "utf8"));
      this.foreign = stored.version > LAYOUT_VERSION;
      if (stored.version !== LAYOUT_VERSION) throw new Error(`it has format ${stored.version}`);
      return stored;
    } catch (error) {
      console.error(`Cannot load the layout ${this.path}:`, error);
      return undefined;
    }
  }

  private store(layout: StoredLayout): boolean {
    try {
      replaceFile(this.path, JSON.stringify({ version: LAYOUT_VERSION, ...layout }));
      return true;
    } catch {
      // On a full disk the previous file stands.
      return false;
    }
  }
}
