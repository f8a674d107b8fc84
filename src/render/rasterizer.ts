// Loads the rasterizer, which is Skia as WebAssembly, and the fonts. Neither looks at the system's fonts.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { CanvasKit, Typeface } from "canvaskit-wasm";

/** scripts/picture-files.mjs says which fonts these are. */
export type FontName = "regular" | "bold" | "italic" | "boldItalic" | "emoji" | "rest";

export interface Rasterizer {
  skia: CanvasKit;
  /** Unpacks a font when it is first needed. */
  typeface(name: FontName): Typeface;
}

let loaded: Promise<Rasterizer> | undefined;

export function loadRasterizer(): Promise<Rasterizer> {
  loaded ??= load();
  return loaded;
}

async function load(): Promise<Rasterizer> {
  const packages = createRequire(import.meta.filename);
  const folder = join(packages.resolve("termcue/package.json"), "../dist/pictures");
  const skia: CanvasKit = await packages(join(folder, "canvaskit.cjs"))();
  const typefaces: Partial<Record<FontName, Typeface>> = {};
  const unpack = (name: FontName): Typeface =>
    skia.Typeface.MakeTypefaceFromData(new Uint8Array(readFileSync(join(folder, `${name}.woff2`))).buffer) as Typeface;
  return { skia, typeface: (name) => (typefaces[name] ??= unpack(name)) };
}
