import { UNICODE } from "./width.js";

const SPACE = 0x20;
const TAB = 9;
export const TAB_STOP = 8;
/** The second column of a wide character. */
const FILLER = 0;
/** More marks than this on one character are noise, and would make each edit of the line slow. */
const MAX_CLUSTER = 32;

/** A line of the plain log that a program has moved back into, held as columns so that it can be overwritten. */
export class Line {
  /** A code point, or a string for a character with combining marks. */
  private cells: (number | string)[] = [];

  /** `source` is kept as it is, tabs and all, unless the line changes. */
  constructor(private source: string | undefined = "") {
    let col = 0;
    for (const char of source) {
      const code = char.codePointAt(0) as number;
      col = code === TAB ? col + TAB_STOP - (col % TAB_STOP) : this.put(col, code);
    }
    this.pad(col);
    this.source = source;
  }

  get width(): number {
    return this.cells.length;
  }

  /** Returns the column after the character. */
  put(col: number, code: number): number {
    const { cells } = this;
    const width = code < 0x300 ? 1 : UNICODE.wcwidth(code);
    this.source = undefined;
    if (col > cells.length) this.pad(col);
    if (width === 0 && col > 0) {
      const base = cells[col - 1] === FILLER ? col - 2 : col - 1;
      const cluster = textOf(cells[base] ?? SPACE);
      if (cluster.length < MAX_CLUSTER) cells[base] = cluster + String.fromCodePoint(code);
      return col;
    }
    const end = col + (width || 1);
    this.splitWide(col);
    this.splitWide(end);
    cells[col] = code;
    if (width === 2) cells[col + 1] = FILLER;
    return end;
  }

  erase(from: number, to: number): void {
    this.edit(from, () => {
      this.splitWide(to);
      if (to >= this.width) this.cells.length = from;
      else this.cells.fill(SPACE, from, to);
    });
  }

  /** Opens (`count` above 0) or closes a gap at `col`. Columns from `rowEnd` on stay where they are. */
  shift(col: number, count: number, rowEnd: number): void {
    this.edit(col, () => {
      const row = this.cells.slice(col, rowEnd);
      const gap = new Array<number>(Math.min(Math.abs(count), row.length + Math.max(0, count))).fill(SPACE);
      const moved = count > 0 ? [...gap, ...row] : [...row.slice(gap.length), ...(rowEnd < this.width ? gap : [])];
      this.cells = [...this.cells.slice(0, col), ...moved.slice(0, rowEnd - col), ...this.cells.slice(rowEnd)];
    });
  }

  /** Cuts the line, and returns the rest as a new one. */
  split(col: number): Line {
    const rest = new Line();
    this.edit(col, () => {
      rest.cells = this.cells.splice(col);
      rest.source = undefined;
    });
    return rest;
  }

  join(col: number, next: Line): void {
    this.pad(col);
    this.cells = this.cells.concat(next.cells);
    this.source = undefined;
  }

  /** Trailing blanks of a changed line go, except those before `cursor`, which belong to a prompt. */
  text(cursor = 0): string {
    if (this.source !== undefined) return this.source;
    let end = this.width;
    while (end > cursor && this.cells[end - 1] === SPACE) end--;
    return this.before(end);
  }

  before(col: number): string {
    let text = "";
    for (let at = 0; at < col && at < this.width; at++) text += textOf(this.cells[at] as number | string);
    return text;
  }

  private edit(col: number, change: () => void): void {
    if (col >= this.width) return;
    this.source = undefined;
    this.splitWide(col);
    change();
  }

  private pad(width: number): void {
    while (this.cells.length < width) this.cells.push(SPACE);
  }

  /** An edit that begins or ends inside a wide character blanks it. */
  private splitWide(col: number): void {
    if (col > 0 && col < this.cells.length && this.cells[col] === FILLER) this.cells.fill(SPACE, col - 1, col + 1);
  }
}

function textOf(cell: number | string): string {
  if (typeof cell === "string") return cell;
  return cell === FILLER ? "" : String.fromCodePoint(cell);
}
