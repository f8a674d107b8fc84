import headless, { type IBufferCell, type Terminal } from "@xterm/headless";
import type { Size } from "../protocol/keeper.js";
import { PALETTE, THEME } from "../protocol/palette.js";
import { VERSION } from "../protocol/version.js";
import { UNICODE } from "./width.js";

export interface CoreBuffer {
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: IBufferCell;
  tabs: Record<number, boolean | undefined>;
}

/** The state that xterm's public interface leaves out, which is why its version is pinned. Only read, never written. */
export interface Core {
  buffers: { normal: CoreBuffer; alt: CoreBuffer; active: CoreBuffer };
  coreService: { isCursorHidden: boolean; decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean } };
  coreMouseService: { activeEncoding: "DEFAULT" | "SGR" | "SGR_PIXELS" };
  _charsetService: { glevel: number; _charsets: (Record<string, string> | undefined)[] };
  _inputHandler: { _curAttrData: IBufferCell };
}

/** A real terminal emulator that takes output at once, and collects its answers to the program's queries. */
export class Emulator {
  readonly terminal: Terminal;
  readonly core: Core;
  private answers = "";

  constructor({ cols, rows }: Size, pipe: boolean) {
    const terminal = new headless.Terminal({
      ...{ cols, rows, convertEol: pipe, scrollback: 0 },
      ...{ allowProposedApi: true, logLevel: "off", windowOptions: { getWinSizeChars: true } },
    });
    this.terminal = terminal;
    this.core = (terminal as unknown as { _core: Core })._core;
    terminal.unicode.register(UNICODE);
    terminal.unicode.activeVersion = UNICODE.version;
    terminal.onData((text) => this.answer(text));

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

  private answer(text: string): boolean {
    this.answers += text;
    return true;
  }
}
