import type { ITerminalOptions, ITheme } from "@xterm/xterm";
import { PALETTE, THEME } from "../../protocol/palette.js";

const NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const LIGHT = [
  ...["#24292f", "#c42b3a", "#1f7a37", "#8a6100", "#1a63cf", "#8a3fc4", "#12737f", "#d5d9e0"],
  ...["#6b7280", "#d73a49", "#238a3f", "#9a6d00", "#2b76e5", "#9a52d4", "#17838f", "#ffffff"],
];

function basicColours(palette: string[]): ITheme {
  const bright = NAMES.map((name) => `bright${name.replace(/./, (letter) => letter.toUpperCase())}`);
  return Object.fromEntries([...NAMES, ...bright].map((name, index) => [name, palette[index]]));
}

export function lookOf(dark: boolean): ITerminalOptions {
  const { foreground, background } = dark ? THEME : { foreground: "#22262e", background: "#ffffff" };
  const selectionBackground = dark ? "#35476b" : "#c9dcfb";
  const colours = basicColours(dark ? PALETTE : LIGHT);
  return {
    theme: { foreground, background, cursor: foreground, cursorAccent: background, selectionBackground, ...colours },
    // Programs are told that the ground is dark, and may choose colours that would vanish on white.
    minimumContrastRatio: dark ? 1 : 4.5,
  };
}
