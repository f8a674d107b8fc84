import type { Canvas, Font, Paint } from "canvaskit-wasm";
import { CELL } from "../screen/cell-size.js";
import type { FontName, Rasterizer } from "./rasterizer.js";

/** In pixels. DejaVu Sans Mono is 9 wide at 15, and Unifont is drawn on a grid of 16. */
const SIZES: Partial<Record<FontName, number>> = { rest: 16, emoji: 16 };
const MONO_SIZE = 15;
const BASELINE = 14;
/** The slant of DejaVu's own oblique. */
const SLANT = -0.2;
/** Joiners and variation selectors have no shape, though Unifont gives them one. */
const UNSEEN = /\p{Default_Ignorable_Code_Point}/gu;

interface Glyph {
  font: Font;
  ids: Uint16Array;
  advance: number;
  /** The font has no bold of its own. */
  thicken: boolean;
}

/** Draws characters from the first font that has them, each in the middle of its cells. */
export class Glyphs {
  private readonly fonts = new Map<string, Font>();
  private readonly found = new Map<string, Glyph[]>();

  constructor(
    private readonly rasterizer: Rasterizer,
    private readonly canvas: Canvas,
    private readonly paint: Paint,
  ) {}

  /** Draws at the canvas's origin. */
  draw(chars: string, width: number, bold: boolean, italic: boolean): void {
    const key = `${+bold}${+italic}${width}${chars}`;
    if (!this.found.has(key)) {
      const [base = " ", ...marks] = chars.normalize("NFC").replace(UNSEEN, "");
      const emoji = width > CELL.width || chars.includes("\ufe0f");
      const glyphs = [base, ...marks].map((char) => this.find(char, emoji && char === base, bold, italic));
      this.found.set(key, glyphs);
    }
    for (const { font, ids, advance, thicken } of this.found.get(key) as Glyph[]) {
      // A glyph from another font may be wider than the cell that the terminal gave it.
      const scale = advance > width + 1 ? width / advance : 1;
      // A mark without an advance reaches back over the character before it.
      const x = advance === 0 ? width : Math.round((width - advance * scale) / 2);
      this.canvas.save();
      this.canvas.translate(x, BASELINE - Math.round((1 - scale) * (BASELINE - CELL.height / 2)));
      this.canvas.scale(scale, scale);
      for (const shift of thicken ? [0, 0.5] : [0]) this.canvas.drawGlyphs(ids, [0, 0], shift, 0, font, this.paint);
      this.canvas.restore();
    }
  }

  dispose(): void {
    for (const font of this.fonts.values()) font.delete();
  }

  private find(char: string, wide: boolean, bold: boolean, italic: boolean): Glyph {
    const styled = bold ? (italic ? "boldItalic" : "bold") : italic ? "italic" : "regular";
    const colourful = wide && char > "\x7f" && /\p{Emoji}/u.test(char);
    const order: FontName[] = [...(colourful ? ["emoji" as const] : []), styled, "regular", "rest", "emoji"];
    const name = order.find((each) => this.rasterizer.typeface(each).getGlyphIDs(char)[0]);
    if (!name) return this.find("\ufffd", false, false, false);
    const imitates = name !== styled && name !== "emoji";
    const font = this.font(name, imitates && italic);
    const ids = font.getGlyphIDs(char);
    return { font, ids, advance: font.getGlyphWidths(ids)[0] as number, thicken: imitates && bold };
  }

  private font(name: FontName, slanted: boolean): Font {
    const { skia, typeface } = this.rasterizer;
    let font = this.fonts.get(name + slanted);
    if (font) return font;
    font = new skia.Font(typeface(name), SIZES[name] ?? MONO_SIZE);
    font.setHinting(name in SIZES ? skia.FontHinting.None : skia.FontHinting.Slight);
    font.setSubpixel(true);
    font.setSkewX(slanted ? SLANT : 0);
    this.fonts.set(name + slanted, font);
    return font;
  }
}
