import type { Colour } from "../viewer/labels.js";
import type { HubTheme } from "./host.js";

export const ASK_BACKGROUND = "\x1b]11;?\x07";
const BACKGROUND = /^\x1b\]11;rgba?:([\da-f]+)\/([\da-f]+)\/([\da-f]+)/i;

const BASIC: Record<Colour, string> = {
  accent: "36",
  muted: "",
  borderMuted: "",
  success: "32",
  warning: "33",
  error: "31",
};
/** The person's own palette, except where it is often too faint: greys, and yellow or cyan on white. */
const SHADES = {
  unknown: { colours: BASIC, shade: "" },
  dark: { colours: { ...BASIC, muted: "38;5;246", borderMuted: "38;5;240" }, shade: "48;5;236" },
  light: {
    colours: {
      accent: "38;5;25",
      muted: "38;5;241",
      borderMuted: "38;5;249",
      success: "38;5;28",
      warning: "38;5;130",
      error: "38;5;160",
    },
    shade: "48;5;254",
  },
};

const styled = (on: string, text: string, off: number): string => (on ? `\x1b[${on}m${text}\x1b[${off}m` : text);

/** The colours of `termcue hub`. Until the terminal has named its background, nothing is shaded. */
export class TerminalTheme implements HubTheme {
  private look = SHADES.unknown;
  private readonly colourless = Boolean(process.env.NO_COLOR);

  /** Whether this input was the answer to `ASK_BACKGROUND`. */
  learn(data: string): boolean {
    const channels = BACKGROUND.exec(data)?.slice(1);
    if (!channels) return false;
    const [red = 0, green = 0, blue = 0] = channels.map((hex) => Number.parseInt(hex, 16) / (16 ** hex.length - 1));
    this.look = 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 ? SHADES.light : SHADES.dark;
    return true;
  }

  fg(colour: Colour, text: string): string {
    return this.colourless ? text : styled(this.look.colours[colour], text, 39);
  }

  bg(_colour: "selectedBg", text: string): string {
    return this.colourless ? text : styled(this.look.shade, text, 49);
  }

  bold(text: string): string {
    return styled("1", text, 22);
  }
}
