import type { Size } from "../protocol/keeper.js";
import { Line, type LineState, nextTabStop, widthOf } from "./line.js";

export interface DraftState {
  lines: LineState[];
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
    return { lines: this.lines.map((line) => line.state), index, col, wrapPending };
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

  private get rowEnd(): number {
    return this.rowStart + this.size.cols;
  }

  get lastCharacter(): number | undefined {
    return this.line.codeAt(this.col - 1);
  }

  /** Lines that were erased below the cursor are left out. */
  text(): string {
    const texts = this.lines.map((line, index) => line.text(index === this.index ? this.col : 0));
    while (texts.length > this.index + 1 && texts.at(-1) === "") texts.pop();
    return texts.join("\n");
  }

  beforeCursor(): string {
    return this.line.before(this.col);
  }

  print(code: number): void {
    const { line, rowEnd } = this;
    // Text that wraps runs into the line below.
    if (this.col + widthOf(code) > rowEnd && rowEnd >= line.width) {
      for (const next of this.lines.splice(this.index + 1, 1)) line.join(rowEnd, next);
    }
    this.col = line.put(this.col, code, this.size.cols);
    this.wrapPending = this.col % this.size.cols === 0;
  }

  /** The same for a run of ASCII, as far as it stays short of the row's end. Returns where it stopped. */
  printAscii(data: Buffer, from: number): number {
    const limit = Math.min(data.length, from + this.rowEnd - this.col - 1);
    let to = from;
    while (to < limit && (data[to] as number) >= 0x20 && (data[to] as number) < 0x7f) to++;
    if (to > from) this.col = this.line.putAscii(this.col, data, from, to);
    return to;
  }

  /**
   * Returns false at the last row, where the caller has to start a line. A line editor passes down through a wrapped
   * line this way, so the line stays whole unless this row was just filled or is empty.
   */
  down(column: number): boolean {
    const target = Math.min(column, this.size.cols - 1);
    if (this.wrapPending) this.endLineAfterRow();
    this.detachBlankRow();
    if (this.rowEnd < this.line.width) this.goTo(this.index, this.rowEnd + target);
    else if (this.index < this.lines.length - 1) this.goTo(this.index + 1, target);
    else return false;
    return true;
  }

  up(rows: number): void {
    const { cols } = this.size;
    this.move(0);
    const { column } = this;
    for (let left = Math.min(rows, this.size.rows - 1); left > 0; left--) {
      this.detachBlankRow();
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
    if (!this.wrapPending) this.toColumn(nextTabStop(this.column, this.size.cols));
  }

  /** 0: from the cursor, 1: up to it, 2: the whole row. */
  eraseInRow(mode: number): void {
    if (mode > 2) return;
    if (mode !== 1) this.endLineAfterRow();
    const to = mode === 1 ? Math.min(this.rowEnd, this.col + 1) : this.rowEnd;
    this.line.erase(mode === 0 ? this.col : this.rowStart, to, this.size.cols);
  }

  eraseChars(count: number): void {
    this.move(0);
    this.line.erase(this.col, Math.min(this.col + count, this.rowEnd), this.size.cols);
  }

  eraseBelow(): void {
    this.eraseInRow(0);
    this.lines.length = this.index + 1;
  }

  shiftChars(count: number): void {
    this.move(0);
    this.line.shift(this.col, count, this.rowEnd);
  }

  /** Inserts (`count` above 0) or deletes rows at the cursor. */
  shiftLines(count: number): void {
    const { lines, size } = this;
    this.toColumn(0);
    if (this.rowStart > 0) this.startLineAtRow();
    for (let left = Math.min(count, size.rows - lines.length); left > 0; left--)
      lines.splice(this.index, 0, new Line());
    for (let left = Math.min(-count, size.rows); left > 0 && this.index < lines.length; left--) {
      this.goTo(this.index, 0);
      this.endLineAfterRow();
      lines.splice(this.index, 1);
    }
    if (this.index === lines.length) lines.push(new Line());
    this.goTo(this.index, 0);
  }

  private endLineAfterRow(): void {
    if (this.rowEnd < this.line.width) this.lines.splice(this.index + 1, 0, this.line.split(this.rowEnd));
  }

  /** The log drops trailing blanks, so a blank last row has to be a line of its own to go on counting as a row. */
  private detachBlankRow(): void {
    if (this.rowStart > 0 && this.line.isBlankFrom(this.rowStart)) this.startLineAtRow();
  }

  private startLineAtRow(): void {
    const { column, index, line, lines } = this;
    const before = lines.length;
    let start = this.rowStart;
    do {
      lines.splice(index + 1, 0, line.split(start));
      start -= this.size.cols;
    } while (start > 0 && line.isBlankFrom(start));
    this.goTo(index + lines.length - before, column);
  }
}
