import { MAX_MARKS, UNICODE } from "./width.js";

const SPACE = 0x20;
const TAB = 9;
const TAB_STOP = 8;
/** The second column of a wide character. */
const FILLER = 0;
/** The last column of a row, left empty because a wide character did not fit. */
const GAP = "";

/** A call takes only so many arguments. */
const SHORT_LINE = 4096;

/** A code point, or a string for a character with combining marks. */
type Cell = number | string;

export interface LineState {
  cells: Cell[];
  source?: string;
}

export function widthOf(code: number): number {
  return code < 0x300 ? 1 : UNICODE.wcwidth(code);
}

export function nextTabStop(column: number, cols: number): number {
  return Math.min(cols - 1, column + TAB_STOP - (column % TAB_STOP));
}

/** A line of the plain log that a program has moved back into, held as columns so that it can be overwritten. */
export class Line {
  private cells: Cell[];
  /** The text as it was written, tabs and all, until the line changes. */
  private source: string | undefined;

  constructor({ cells, source }: LineState = { cells: [] }) {
    this.cells = cells;
    this.source = source;
  }

  static parse(source: string, cols: number): Line {
    const line = new Line();
    for (let at = 0; at < source.length; at++) {
      const code = source.codePointAt(at) as number;
      const { width } = line;
      const column = width % cols;
      if (code > 0xffff) at++;
      if (code !== TAB) line.put(width, code, cols);
      else if (column > 0 || width === 0) line.pad(width - column + nextTabStop(column, cols));
    }
    line.source = source;
    return line;
  }

  get state(): LineState {
    return { cells: [...this.cells], source: this.source };
  }

  get width(): number {
    return this.cells.length;
  }

  /** Returns the column after the character. */
  put(col: number, code: number, cols: number): number {
    const { cells } = this;
    const width = widthOf(code);
    this.source = undefined;
    if (col > cells.length) this.pad(col);
    if (width === 0 && col > 0) {
      const base = this.startOf(col - 1);
      const cluster = textOf(cells[base] ?? SPACE);
      if (cluster.length <= MAX_MARKS) cells[base] = cluster + String.fromCodePoint(code);
      return col;
    }
    if (width === 2 && cols > 1 && col % cols === cols - 1) {
      this.splitWide(col);
      cells[col] = GAP;
      return this.put(col + 1, code, cols);
    }
    const end = col + (width || 1);
    this.splitWide(col);
    this.splitWide(end);
    cells[col] = code;
    if (width === 2) cells[col + 1] = FILLER;
    return end;
  }

  putAscii(col: number, data: Buffer, from: number, to: number): number {
    const { cells } = this;
    this.source = undefined;
    this.pad(col);
    this.splitWide(col);
    this.splitWide(col + to - from);
    for (let at = from; at < to; at++) cells[col + at - from] = data[at] as number;
    return col + to - from;
  }

  /** The first code point of the character that covers this column. */
  codeAt(col: number): number | undefined {
    return textOf(this.cells[this.startOf(col)] ?? GAP).codePointAt(0);
  }

  /** Erases within one row. A blank stays on a row that the line wrapped into, so that it covers as many. */
  erase(from: number, to: number, cols: number): void {
    this.edit(from, () => {
      this.splitWide(to);
      if (to < this.width) this.cells.fill(SPACE, from, to);
      else this.cells.length = from;
      if (from > 0 && from % cols === 0) this.pad(from + 1);
    });
  }

  isBlankFrom(col: number): boolean {
    return this.cells.findLastIndex((cell) => !isBlank(cell)) < col;
  }

  /** Opens (`count` above 0) or closes a gap at `col`. Columns from `rowEnd` on stay where they are. */
  shift(col: number, count: number, rowEnd: number): void {
    this.edit(col, () => {
      const { cells } = this;
      if (count > 0) this.pad(Math.min(rowEnd, this.width + count));
      const end = Math.min(rowEnd, this.width);
      const gap = Math.min(Math.abs(count), end - col);
      this.splitWide(end);
      this.splitWide(count > 0 ? end - gap : col + gap);
      if (cells[end - 1] === GAP) cells[end - 1] = SPACE;
      if (count > 0) cells.copyWithin(col + gap, col, end - gap).fill(SPACE, col, col + gap);
      else cells.copyWithin(col, col + gap, end).fill(SPACE, end - gap, end);
    });
  }

  /** Cuts the line, and returns the rest as a new one. */
  split(col: number): Line {
    const rest = new Line();
    this.edit(col, () => {
      rest.cells = this.cells.splice(col);
    });
    return rest;
  }

  join(col: number, next: Line): void {
    this.pad(col);
    for (const cell of next.cells) this.cells.push(cell);
    this.source = undefined;
  }

  /** Trailing blanks of a changed line go, except those before `cursor`, which belong to a prompt. */
  text(cursor = 0): string {
    if (this.source !== undefined) return this.source;
    let end = this.width;
    while (end > cursor && isBlank(this.cells[end - 1])) end--;
    return this.before(end);
  }

  before(col: number): string {
    const { cells } = this;
    const shown = cells.slice(0, col);
    if (col <= SHORT_LINE && shown.every(isOneUnit)) return String.fromCharCode(...(shown as number[]));
    let text = "";
    for (let at = 0; at < shown.length; at++) {
      // A gap counts as a blank once the wide character after it is gone.
      text += cells[at] === GAP && cells[at + 2] !== FILLER ? " " : textOf(cells[at] as Cell);
    }
    return text;
  }

  private edit(col: number, change: () => void): void {
    if (col >= this.width) return;
    this.source = undefined;
    this.splitWide(col);
    change();
  }

  private startOf(col: number): number {
    return this.cells[col] === FILLER ? col - 1 : col;
  }

  private pad(width: number): void {
    while (this.cells.length < width) this.cells.push(SPACE);
  }

  /** An edit that begins or ends inside a wide character blanks it. */
  private splitWide(col: number): void {
    if (col > 0 && col < this.cells.length && this.cells[col] === FILLER) this.cells.fill(SPACE, col - 1, col + 1);
  }
}

const isOneUnit = (cell: Cell): boolean => typeof cell === "number" && cell !== FILLER && cell <= 0xffff;

function isBlank(cell: Cell | undefined): boolean {
  return cell === SPACE || cell === GAP;
}

function textOf(cell: Cell): string {
  if (typeof cell === "string") return cell;
  return cell === FILLER ? "" : String.fromCodePoint(cell);
}
