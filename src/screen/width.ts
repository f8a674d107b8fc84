import unicode from "@xterm/addon-unicode11";
import type { IUnicodeVersionProvider } from "@xterm/headless";

let provider!: IUnicodeVersionProvider;
const register = (given: IUnicodeVersionProvider): void => {
  provider = given;
};
new unicode.Unicode11Addon().activate({ unicode: { register } } as never);

/** More marks than this on one character are noise. Without a limit, one cell could take any amount of memory. */
export const MAX_MARKS = 30;

/** How xterm packs a character's properties: a bit that joins it to the last cell, its width, and a free number. */
const [JOINS, WIDTH_MASK, ONE_COLUMN, FREE_SHIFT] = [1, 6, 2, 3];

/** One table of character widths, so that the screen and the plain log agree on columns. */
export const UNICODE: IUnicodeVersionProvider = {
  version: provider.version,
  wcwidth: (code) => provider.wcwidth(code),
  // A mark that joins nothing gets a column of its own. xterm would give it one too, but could then not wrap it.
  charProperties(code, preceding) {
    if (code < 0x7f) return ONE_COLUMN;
    const properties = provider.charProperties(code, preceding);
    if (!(properties & JOINS)) return properties & WIDTH_MASK ? properties : ONE_COLUMN;
    const marks = (preceding >> FREE_SHIFT) + 1;
    return marks > MAX_MARKS ? ONE_COLUMN : properties | (marks << FREE_SHIFT);
  },
};
