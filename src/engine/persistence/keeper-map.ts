import type { KeeperLink } from "../core/keeper-link.js";

/**
 * A map of which the keeper holds a copy. It outlasts an engine, ends with `termcue stop`, and never reaches the disk. That
 * suits grants, tasks and request ids, and keeps typed text out of files.
 */
export class KeeperMap<Value> {
  private readonly entries = new Map<string, Value>();

  constructor(
    private readonly storage: KeeperStorage,
    private readonly prefix: string,
  ) {
    for (const [key, value] of Object.entries(storage.inherited)) {
      if (key.startsWith(prefix)) this.entries.set(key.slice(prefix.length), value as Value);
    }
  }

  get(key: string): Value | undefined {
    return this.entries.get(key);
  }

  /** Oldest first. */
  all(): Value[] {
    return [...this.entries.values()];
  }

  /** Call it after each change to a value too, before answering. */
  set(key: string, value: Value): void {
    this.entries.set(key, value);
    this.storage.keeper.tell("keep", { key: this.prefix + key, value });
  }

  delete(key: string): void {
    if (this.entries.delete(key)) this.storage.keeper.tell("keep", { key: this.prefix + key });
  }
}

export interface KeeperStorage {
  keeper: KeeperLink;
  /** What earlier engines gave the keeper to hold. */
  inherited: Record<string, unknown>;
}
