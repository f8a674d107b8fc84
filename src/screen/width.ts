import unicode from "@xterm/addon-unicode11";
import type { IUnicodeVersionProvider } from "@xterm/headless";

let provider!: IUnicodeVersionProvider;
const register = (given: IUnicodeVersionProvider): void => {
  provider = given;
};
new unicode.Unicode11Addon().activate({ unicode: { register } } as never);

/** One table of character widths, so that the screen and the plain log agree on columns. */
export const UNICODE: IUnicodeVersionProvider = provider;
