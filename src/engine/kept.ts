import type { KeeperLink } from "./keeper-link.js";

/** A map that the keeper holds a copy of: it outlasts an engine, ends with the keeper, and never reaches the disk. */
export class Kept<Value> {
  private readonly entries = new Map<string, Value>();

  constructor(
    private readonly keeper: KeeperLink,
    private readonly prefix: string,
  ) {
    for (const [key, value] of Object.entries(keeper.kept ?? {})) {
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
    if (this.keeper.kept) this.keeper.tell("keep", { key: this.prefix + key, value });
  }

  delete(key: string): void {
    if (this.entries.delete(key) && this.keeper.kept) this.keeper.tell("keep", { key: this.prefix + key });
  }
}
