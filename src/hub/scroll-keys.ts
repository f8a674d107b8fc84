/** The keys that move through a list or a log. */
export class ScrollKeys {
  private afterG = false;

  /** How many rows this key moves by, if it moves. `leap` is for ctrl+u and ctrl+d. Call it with every key. */
  rowsFor(key: string, page: number, leap: number): number | undefined {
    const doubled = key === "g" && this.afterG;
    this.afterG = key === "g" && !doubled;
    const all = Number.MAX_SAFE_INTEGER;
    const distances: Record<string, number> = {
      j: 1,
      down: 1,
      "ctrl+d": leap,
      pageDown: page,
      end: all,
      G: all,
      k: -1,
      up: -1,
      "ctrl+u": -leap,
      pageUp: -page,
      home: -all,
    };
    return doubled ? -all : distances[key];
  }
}
