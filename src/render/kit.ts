// Loads the rasteriser, which is Skia as WebAssembly, and the fonts. Neither looks at the system's fonts.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { CanvasKit, Typeface } from "canvaskit-wasm";

const mono = (style: string): string => `@fontsource/dejavu-mono/files/dejavu-mono-latin-${style}.woff2`;

/** Despite "latin" in their names, these files hold the whole fonts. */
const FONTS = {
  regular: mono("400-normal"),
  bold: mono("700-normal"),
  italic: mono("400-italic"),
  boldItalic: mono("700-italic"),
  emoji: "twemoji-colr-font/twemoji.woff2",
  rest: "@fontsource/unifont/files/unifont-latin-400-normal.woff2",
};

export type FontName = keyof typeof FONTS;

export interface Kit {
  skia: CanvasKit;
  /** Unpacks a font when it is first needed. */
  typeface(name: FontName): Typeface;
}

let loaded: Promise<Kit> | undefined;

export function loadKit(): Promise<Kit> {
  loaded ??= load();
  return loaded;
}

async function load(): Promise<Kit> {
  const packages = createRequire(import.meta.filename);
  const skia: CanvasKit = await packages("canvaskit-wasm")();
  const typefaces: Partial<Record<FontName, Typeface>> = {};
  const unpack = (name: FontName): Typeface =>
    skia.Typeface.MakeTypefaceFromData(new Uint8Array(readFileSync(packages.resolve(FONTS[name]))).buffer) as Typeface;
  return { skia, typeface: (name) => (typefaces[name] ??= unpack(name)) };
}
