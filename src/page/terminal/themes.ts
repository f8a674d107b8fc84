import type { ITerminalOptions, ITheme } from "@xterm/xterm";
import { PALETTE, THEME } from "../../protocol/palette.js";

const NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const BRIGHT = NAMES.map((name) => `bright${name.replace(/./, (letter) => letter.toUpperCase())}`);
const COLOURS: ITheme = Object.fromEntries([...NAMES, ...BRIGHT].map((name, index) => [name, PALETTE[index]]));

export function lookOf(dark: boolean): ITerminalOptions {
  const { foreground, background } = dark ? THEME : { foreground: "#22262e", background: "#ffffff" };
  const selectionBackground = dark ? "#35476b" : "#c9dcfb";
  return {
    theme: { foreground, background, cursor: foreground, cursorAccent: background, selectionBackground, ...COLOURS },
    // Programs are told that the ground is dark, so their colours are darkened where they would vanish on white.
    minimumContrastRatio: dark ? 1 : 4.5,
  };
}
