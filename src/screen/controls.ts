import { LIMITS } from "../protocol/limits.js";
import type { Transcript } from "./transcript.js";

/** DEC's special graphics, for the characters from ` to ~. */
const LINE_DRAWING = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

export interface ControlsState {
  /** The alternate screen is showing. What is drawn there has no place in the plain log. */
  alternate: boolean;
  /** How many times the cursor was sent to a row by its number. */
  jumps: number;
  lastJump?: { row: number; line: number };
  saved?: { line: number; col: number };
  /** The last row that scrolls, if a program has set one. */
  scrollBottom?: number;
  /** The cursor was saved and sent below that row, to a status line such as apt's. */
  inStatusLine?: boolean;
  /** Letters stand for the lines of boxes. */
  lineDrawing?: boolean;
}

/**
 * What control characters and sequences do to the plain log. Moves relative to the cursor redraw, and so replace text.
 * A jump to a numbered row or a clearing of the screen starts a new line, so that neither can lose any.
 */
export class Controls {
  constructor(
    private readonly transcript: Transcript,
    private readonly pipe: boolean,
    readonly state: ControlsState = { alternate: false, jumps: 0 },
  ) {}

  /** What is drawn now shows on the screen alone. */
  get muted(): boolean {
    return this.state.alternate || this.state.inStatusLine === true;
  }

  print(code: number): void {
    if (this.muted) return;
    const drawn = this.state.lineDrawing ? LINE_DRAWING.codePointAt(code - 0x60) : undefined;
    this.transcript.print(drawn ?? code);
  }

  /** ESC ( and one character. */
  chooseCharacters(set: string): void {
    this.state.lineDrawing = set === "0";
  }

  character(byte: number): void {
    const { transcript } = this;
    if (byte === 10) this.state.inStatusLine = false;
    if (this.muted) return;
    if (byte === 9) transcript.edit().tab();
    else if (byte >= 10 && byte <= 12) transcript.lineFeed(this.pipe ? 0 : (transcript.draft?.column ?? 0));
    else if (transcript.atLineStart) return;
    else if (byte === 13) transcript.edit().toColumn(0);
    else if (byte === 8) transcript.edit().move(-1);
  }

  /** ESC and one character. */
  escape(final: string): void {
    if (final === "c")
      Object.assign(this.state, { alternate: false, scrollBottom: undefined, inStatusLine: false, lineDrawing: false });
    if (this.state.alternate || (this.muted && final !== "8")) return;
    if (final === "c") this.transcript.seal();
    else if (final === "7") this.save();
    else if (final === "8") this.restore();
    else if (final === "M") this.transcript.edit().up(1);
    else if (final === "D") this.down(1);
    else if (final === "E") this.transcript.lineFeed(0);
  }

  setMode(modes: number[], on: boolean): void {
    if (modes.some((mode) => mode === 47 || mode === 1047 || mode === 1049)) this.state.alternate = on;
  }

  /** CSI with numbers alone. The final characters are those of ECMA-48. */
  sequence(final: string, [first = 0, second = 0]: number[]): void {
    const { transcript } = this;
    if (this.state.alternate || (this.muted && !"Hfdru".includes(final))) return;
    const count = Math.min(first || 1, LIMITS.cols);
    switch (final) {
      case "A":
      case "F":
        transcript.edit().up(count);
        break;
      case "B":
      case "E":
        this.down(count);
        break;
      case "C":
      case "D":
        transcript.edit().move(final === "C" ? count : -count);
        break;
      case "G":
      case "`":
        if (count > 1 || !transcript.atLineStart) transcript.edit().toColumn(count - 1);
        break;
      case "H":
      case "f":
      case "d":
        this.jump(count, Math.max(0, second - 1));
        break;
      case "J":
        if (first === 0) transcript.draft?.eraseBelow();
        else transcript.seal();
        break;
      case "K":
        if (transcript.draft || (first !== 0 && !transcript.atLineStart)) transcript.edit().eraseInRow(first);
        break;
      case "X":
        transcript.edit().eraseChars(count);
        break;
      case "@":
      case "P":
        transcript.edit().shiftChars(final === "@" ? count : -count);
        break;
      case "L":
      case "M":
        transcript.edit().shiftLines(final === "L" ? count : -count);
        break;
      case "b":
        this.repeat(count);
        break;
      case "r":
        this.state.scrollBottom = second || undefined;
        this.state.inStatusLine = false;
        break;
      case "s":
        this.save();
        break;
      case "u":
        this.restore();
        break;
    }
    if (final === "E" || final === "F") transcript.draft?.toColumn(0);
  }

  /** Unlike a line feed this cannot scroll, so one new line stands for any number of empty rows. */
  private down(count: number): void {
    const draft = this.transcript.edit();
    draft.move(0);
    const { column } = draft;
    let left = count;
    while (left > 0 && draft.down(column)) left--;
    if (left === 0) return;
    this.transcript.lineFeed(0);
    if (column > 0) this.transcript.edit().toColumn(column);
  }

  private jump(row: number, column: number): void {
    const { state, transcript } = this;
    state.inStatusLine = state.saved !== undefined && row > (state.scrollBottom ?? row);
    if (state.inStatusLine) return;
    if (state.lastJump?.row !== row || state.lastJump.line !== transcript.cursorLine) transcript.seal();
    state.lastJump = { row, line: transcript.cursorLine };
    state.jumps++;
    if (column > 0 || !transcript.atLineStart) transcript.edit().toColumn(column);
  }

  private repeat(count: number): void {
    const code = this.transcript.edit().lastCharacter;
    for (let left = count; code && left > 0; left--) this.transcript.print(code);
  }

  private save(): void {
    this.state.saved = { line: this.transcript.cursorLine, col: this.transcript.edit().col };
  }

  private restore(): void {
    const { saved } = this.state;
    this.state.inStatusLine = false;
    if (!saved) return;
    const draft = this.transcript.edit();
    while (this.transcript.cursorLine > saved.line && draft.lineUp());
    const index = draft.index + saved.line - this.transcript.cursorLine;
    if (index >= 0 && index < draft.lines.length) draft.goTo(index, saved.col);
    else this.transcript.seal();
  }
}
