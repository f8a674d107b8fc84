/** More terminals than one caller drives at a time. */
const MAX_TERMINALS = 64;

/** One thing that a connection remembers of each terminal, by the path of its log. */
export class Recent<T> {
  private readonly values = new Map<string, T>();

  /** Remembers the value, or with none forgets. Returns the one that it knew before. */
  swap(log: string, value: T | undefined): T | undefined {
    const before = this.values.get(log);
    this.values.delete(log);
    if (value !== undefined) this.values.set(log, value);
    for (const oldest of [...this.values.keys()].slice(0, -MAX_TERMINALS)) this.values.delete(oldest);
    return before;
  }
}
