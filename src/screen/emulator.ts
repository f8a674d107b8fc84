// The only file that uses xterm's private parts, which is why xterm's version is pinned.
import headless, { type IBufferCell, type Terminal } from "@xterm/headless";
import type { Size } from "../protocol/keeper.js";
import { LIMITS } from "../protocol/limits.js";
import { PALETTE, THEME } from "../protocol/palette.js";
import { VERSION } from "../protocol/version.js";
import { UNICODE } from "./width.js";

export type Charset = Record<string, string> | undefined;

export type MouseEncoding = "DEFAULT" | "SGR" | "SGR_PIXELS" | "UTF8" | "URXVT";

/** What the normal and the alternate screen each have besides their cells. Rows and columns count from 0. */
export interface BufferState {
  scrollTop: number;
  scrollBottom: number;
  savedCursor: { row: number; col: number; attributes: IBufferCell; charset: Charset };
  /** True at each column that has a tab stop. */
  tabs: Readonly<Record<number, boolean | undefined>>;
}

/** A row: three numbers a cell, and apart from them any text with combining marks. */
interface CoreLine {
  _data: Uint32Array;
  _combined: object;
  getWidth(col: number): number;
  resize(cols: number, fill: IBufferCell): void;
}

interface CoreBuffer {
  lines: { length: number; maxLength: number; get(row: number): CoreLine };
  getNullCell(): IBufferCell;
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: IBufferCell;
  savedCharset: Charset;
  tabs: Record<number, boolean | undefined>;
}

/** The state that xterm's public interface leaves out. */
interface Core {
  buffers: { normal: CoreBuffer; alt: CoreBuffer; active: CoreBuffer };
  coreService: { isCursorHidden: boolean; decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean } };
  coreMouseService: {
    activeEncoding: MouseEncoding;
    addEncoding(name: string, encode: () => string): void;
  };
  _charsetService: { glevel: number; charset: Charset; _charsets: Charset[] };
  _inputHandler: { _curAttrData: IBufferCell; _parser: { precedingJoinState: number } };
  registerCsiHandler(id: { final: string }, handler: (parsed: { params: Int32Array }) => boolean): void;
}

function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

/** Resizes, and removes what xterm would keep beyond the edges: no program expects it back, and no snapshot has it. */
export function resize(terminal: Terminal, { cols, rows }: Size): void {
  // Without room above the screen for rows that rewrap, xterm overwrites the last row and loses the cursor's position.
  terminal.options.scrollback = terminal.rows * terminal.cols;
  terminal.resize(cols, rows);
  terminal.options.scrollback = 0;
  const core = coreOf(terminal);
  const { normal, alt } = core.buffers;
  // The last character printed may no longer be the one before the cursor.
  core._inputHandler._parser.precedingJoinState = 0;
  // Or an alternate screen that was not showing would go on to collect the rows that scroll away.
  alt.lines.maxLength = rows;
  for (const buffer of [normal, alt]) {
    for (let row = 0; row < buffer.lines.length; row++) {
      const line = buffer.lines.get(row);
      if (line.getWidth(terminal.cols - 1) === 2) line.resize(terminal.cols - 1, buffer.getNullCell());
      line.resize(terminal.cols, buffer.getNullCell());
    }
  }
}

/** A real terminal emulator that takes output at once, and collects its answers to the program's queries. */
export class Emulator {
  readonly terminal: Terminal;
  private readonly core: Core;
  private answers = "";

  constructor({ cols, rows }: Size, pipe: boolean) {
    const terminal = new headless.Terminal({
      cols,
      rows,
      convertEol: pipe,
      scrollback: 0,
      allowProposedApi: true,
      logLevel: "off",
      windowOptions: { getWinSizeChars: true },
    });
    this.terminal = terminal;
    this.core = coreOf(terminal);
    terminal.unicode.register(UNICODE);
    terminal.unicode.activeVersion = UNICODE.version;
    terminal.onData((text) => this.answer(text));

    // xterm loops once for each unit of these counts, so a count of billions would stall it.
    this.limitCount("STLM", () => terminal.rows);
    this.limitCount("IZ", () => terminal.cols);
    this.limitCount("b", () => LIMITS.cols);

    this.followMouseEncoding(1005, "UTF8");
    this.followMouseEncoding(1015, "URXVT");

    // Programs ask for these to choose a theme, and wait long if nobody answers.
    const report = (what: string, colour = THEME.foreground): boolean =>
      this.answer(`\x1b]${what};rgb:${colour.slice(1).replace(/../g, "/$&$&").slice(1)}\x1b\\`);
    terminal.parser.registerOscHandler(4, (query) => report(`4;${parseInt(query, 10)}`, PALETTE[parseInt(query, 10)]));
    terminal.parser.registerOscHandler(10, () => report("10"));
    terminal.parser.registerOscHandler(11, () => report("11", THEME.background));
    terminal.parser.registerOscHandler(12, () => report("12"));
    terminal.parser.registerCsiHandler({ prefix: ">", final: "q" }, () =>
      this.answer(`\x1bP>|termcue ${VERSION}\x1b\\`),
    );
  }

  get scrollsWhole(): boolean {
    const { scrollTop, scrollBottom } = this.core.buffers.active;
    return scrollTop === 0 && scrollBottom === this.terminal.rows - 1;
  }

  get cursorHidden(): boolean {
    return this.core.coreService.isCursorHidden;
  }

  /** The shape is absent until a program chooses one. */
  get cursorStyle(): { shape?: string; blinks?: boolean } {
    const { cursorStyle, cursorBlink } = this.core.coreService.decPrivateModes;
    return { shape: cursorStyle, blinks: cursorBlink };
  }

  get mouseEncoding(): MouseEncoding {
    return this.core.coreMouseService.activeEncoding;
  }

  /** The colours and styles that the next character will get. */
  get attributes(): IBufferCell {
    return this.core._inputHandler._curAttrData;
  }

  /** The sets designated as G0 to G3, which of those is selected, and the set in use. ASCII is `undefined`. */
  get charsets(): { designated: readonly Charset[]; selected: number; inUse: Charset } {
    const { _charsets, glevel, charset } = this.core._charsetService;
    return { designated: _charsets, selected: glevel, inUse: charset };
  }

  /** The last output was a character, which a combining mark or a repeat would now apply to. */
  get justPrinted(): boolean {
    return Boolean(this.core._inputHandler._parser.precedingJoinState);
  }

  bufferState(type: "normal" | "alternate"): BufferState {
    const buffer = type === "normal" ? this.core.buffers.normal : this.core.buffers.alt;
    const { scrollTop, scrollBottom, tabs, savedX, savedY, savedCurAttrData, savedCharset } = buffer;
    const savedCursor = { row: savedY, col: savedX, attributes: savedCurAttrData, charset: savedCharset };
    return { scrollTop, scrollBottom, savedCursor, tabs };
  }

  /**
   * The memory that holds a row's cells, for telling cheaply whether the row has changed. It moves with the row when
   * the screen scrolls. A row with combining marks gives nothing, since it can gain one with no change to that memory.
   */
  rowMemory(row: number): ArrayBufferView | undefined {
    const { _data, _combined } = this.core.buffers.active.lines.get(row);
    return Object.keys(_combined).length === 0 ? _data : undefined;
  }

  write(data: Uint8Array): void {
    // xterm parses on a timer, except straight after input.
    this.terminal.input("");
    this.terminal.write(data);
  }

  takeAnswers(): string {
    const { answers } = this;
    this.answers = "";
    return answers;
  }

  private limitCount(finals: string, limit: () => number): void {
    for (const final of finals) {
      this.core.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] as number, limit());
        return false;
      });
    }
  }

  /** xterm ignores these modes. Programs that also ask for SGR, in whichever order, get that, as it has no limits. */
  private followMouseEncoding(mode: number, name: "UTF8" | "URXVT"): void {
    const mouse = this.core.coreMouseService;
    mouse.addEncoding(name, () => "");
    for (const final of "hl") {
      this.terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (!modes.includes(mode)) return false;
        if (final === "h" && !mouse.activeEncoding.startsWith("SGR")) mouse.activeEncoding = name;
        if (final === "l" && mouse.activeEncoding === name) mouse.activeEncoding = "DEFAULT";
        return false;
      });
    }
  }

  private answer(text: string): boolean {
    this.answers += text;
    return true;
  }
}
