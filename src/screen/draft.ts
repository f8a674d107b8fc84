import type { Size } from "../protocol/keeper.js";
import { Line, TAB_STOP } from "./line.js";

export interface DraftState {
  lines: string[];
  index: number;
  col: number;
  wrapPending: boolean;
}

/**
 * The last lines of the plain log while a program redraws them. Lines are whole, however often they wrap on the
 * screen, so moves by rows are worked out from the terminal's width.
 */
export class Draft {
  /** The last character filled its row: the cursor is still on that row. */
  private wrapPending: boolean;
  private line: Line;
  index = 0;
  col: number;

  /** `earlier` takes the line before the first out of the finished text, if it may still change. */
  constructor(
    readonly lines: Line[],
    private readonly size: Size,
    private readonly earlier: () => Line | undefined,
  ) {
    this.line = lines[0] as Line;
    this.col = this.line.width;
    this.wrapPending = this.col > 0 && this.col % size.cols === 0;
  }

  get state(): DraftState {
    const { index, col, wrapPending } = this;
    return { lines: this.texts(this.lines.length), index, col, wrapPending };
  }

  restore({ index, col, wrapPending }: DraftState): void {
    this.goTo(index, col);
    this.wrapPending = wrapPending;
  }

  get column(): number {
    return this.col - this.rowStart;
  }

  private get rowStart(): number {
    const col = this.wrapPending ? this.col - 1 : this.col;
    return col - (col % this.size.cols);
  }

  /** Lines that were erased below the cursor are left out. */
  text(): string {
    const used = this.lines.findLastIndex((line, index) => index === this.index || line.text() !== "");
    return this.texts(used + 1).join("\n");
  }

  beforeCursor(): string {
    return this.line.before(this.col);
  }

  print(code: number): void {
    const { line } = this;
    // Text that wraps runs into the line below.
    if (this.wrapPending && this.col >= line.width) {
      for (const next of this.lines.splice(this.index + 1, 1)) line.join(this.col, next);
    }
    this.col = line.put(this.col, code);
    this.wrapPending = this.col % this.size.cols === 0;
  }

  /** Returns false at the last row, where the caller has to start a line. */
  down(column: number): boolean {
    const nextRow = this.rowStart + this.size.cols;
    if (nextRow < this.line.width) this.lines.splice(this.index + 1, 0, this.line.split(nextRow));
    if (this.index === this.lines.length - 1) return false;
    this.goTo(this.index + 1, column);
    return true;
  }

  up(rows: number): void {
    const { cols } = this.size;
    const column = Math.min(this.column, cols - 1);
    for (let left = Math.min(rows, this.size.rows - 1); left > 0; left--) {
      if (this.rowStart > 0) this.goTo(this.index, this.rowStart - cols + column);
      else if (this.lineUp()) this.col = Math.max(0, Math.ceil(this.line.width / cols) - 1) * cols + column;
      else break;
    }
  }

  lineUp(): boolean {
    const earlier = this.index === 0 && this.lines.length < this.size.rows ? this.earlier() : undefined;
    if (earlier) this.lines.unshift(earlier);
    else if (this.index === 0) return false;
    this.goTo(earlier ? 0 : this.index - 1, 0);
    return true;
  }

  goTo(index: number, col: number): void {
    this.index = index;
    this.line = this.lines[index] as Line;
    this.col = col;
    this.wrapPending = false;
  }

  toColumn(column: number): void {
    this.goTo(this.index, this.rowStart + Math.max(0, Math.min(column, this.size.cols - 1)));
  }

  move(columns: number): void {
    this.toColumn(Math.min(this.column, this.size.cols - 1) + columns);
  }

  tab(): void {
    this.move(TAB_STOP - (this.column % TAB_STOP));
  }

  /** 0: from the cursor, 1: up to it, 2: the whole row. */
  eraseInRow(mode: number): void {
    this.line.erase(mode === 0 ? this.col : this.rowStart, mode === 1 ? this.col + 1 : this.rowStart + this.size.cols);
  }

  eraseChars(count: number): void {
    this.line.erase(this.col, Math.min(this.col + count, this.rowStart + this.size.cols));
  }

  eraseBelow(): void {
    this.line.erase(this.col, Number.POSITIVE_INFINITY);
    this.lines.length = this.index + 1;
  }

  shiftChars(count: number): void {
    this.line.shift(this.col, count, this.rowStart + this.size.cols);
  }

  /** Inserts (`count` above 0) or deletes lines at the cursor. */
  shiftLines(count: number): void {
    const blanks = Array.from({ length: Math.min(count, this.size.rows - this.lines.length) }, () => new Line());
    this.lines.splice(this.index, Math.max(0, -count), ...blanks);
    if (this.index === this.lines.length) this.lines.push(new Line());
    this.goTo(this.index, 0);
  }

  private texts(count: number): string[] {
    return this.lines.slice(0, count).map((line, index) => line.text(index === this.index ? this.col : 0));
  }
}
