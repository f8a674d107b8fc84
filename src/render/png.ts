// Draws a screen as a PNG.
import type { Canvas, Paint } from "canvaskit-wasm";
import { TermcueError } from "../protocol/errors.js";
import { THEME } from "../protocol/palette.js";
import type { CellStyle, Results } from "../protocol/requests.js";
import { CELL } from "../screen/cell-size.js";
import type { Box } from "./boxes.js";
import { Glyphs } from "./glyphs.js";
import { loadRasterizer, type Rasterizer } from "./rasterizer.js";
import { type Shape, shapeOf } from "./shapes.js";

type Picture = Results["picture"];

const MARGIN = 8;
/** A screen that would be larger gets smaller cells. This keeps the bitmap within 64 MiB. */
const MAX_SIDE = 4096;
const DIM_OPACITY = 0.55;
/** The pixel row of the underline, the strike and the overline. */
const RULES = { u: 16, s: 9, o: 0 };

export async function renderPng(picture: Picture): Promise<Buffer> {
  const rasterizer = await loadRasterizer();
  const { cols, rows } = picture.view;
  // Cells stay a whole number of pixels, or seams would show between them.
  const room = (MAX_SIDE - 2 * MARGIN) / Math.max(cols * CELL.width, rows * CELL.height);
  const scale = Math.min(1, Math.floor(room * CELL.width) / CELL.width);
  const side = (pixels: number): number => Math.round(pixels * scale) + 2 * MARGIN;
  const surface = rasterizer.skia.MakeSurface(side(cols * CELL.width), side(rows * CELL.height));
  if (!surface) throw new TermcueError("resourceLimit", "There is no memory for the picture. Read the screen as text.");
  const canvas = surface.getCanvas();
  const painter = new Painter(rasterizer, canvas, scale);
  try {
    canvas.clear(rasterizer.skia.parseColorString(THEME.background));
    canvas.translate(MARGIN, MARGIN);
    canvas.scale(scale, scale);
    // All backgrounds come first, since a glyph may lean into the next cell.
    eachCell(picture, canvas, (_chars, width, style) => painter.background(width, style));
    eachCell(picture, canvas, (chars, width, style) => painter.text(chars, width, style));
    const image = surface.makeImageSnapshot();
    const png = Buffer.from(image.encodeToBytes() as Uint8Array);
    image.delete();
    return png;
  } finally {
    painter.dispose();
    surface.dispose();
  }
}

/** Calls `draw` with the canvas's origin at each character in turn. The cursor is a block behind its character. */
function eachCell(
  picture: Picture,
  canvas: Canvas,
  draw: (chars: string, width: number, style: CellStyle) => void,
): void {
  const { cursor } = picture.view;
  for (const [row, line] of picture.lines.entries()) {
    for (const [col, chars] of line.chars.entries()) {
      if (chars === "") continue;
      const cells = line.chars[col + 1] === "" ? 2 : 1;
      const style = picture.looks[line.looks[col] as number] as CellStyle;
      const atCursor = cursor?.row === row && cursor.col >= col && cursor.col < col + cells;
      if (!atCursor && chars === " " && style[1] === THEME.background && !style[2]) continue;
      canvas.save();
      canvas.translate(col * CELL.width, row * CELL.height);
      draw(chars, cells * CELL.width, atCursor ? cursorStyle(style) : style);
      canvas.restore();
    }
  }
}

/** Light on a dark cell and dark on a light one, so that it shows on any. */
function cursorStyle([, background, marks]: CellStyle): CellStyle {
  const [red, green, blue] = Buffer.from(background.slice(1), "hex") as unknown as [number, number, number];
  const light = 0.3 * red + 0.59 * green + 0.11 * blue > 128;
  return light ? [THEME.foreground, THEME.background, marks] : [THEME.background, THEME.foreground, marks];
}

/** Draws one cell, at the canvas's origin. */
class Painter {
  private readonly paint: Paint;
  private readonly glyphs: Glyphs;

  constructor(
    private readonly rasterizer: Rasterizer,
    private readonly canvas: Canvas,
    private readonly scale: number,
  ) {
    this.paint = new rasterizer.skia.Paint();
    this.paint.setStrokeWidth(1);
    this.glyphs = new Glyphs(rasterizer, canvas, this.paint);
  }

  background(width: number, [, background]: CellStyle): void {
    this.colour(background, 1);
    this.fill([0, 0, width, CELL.height]);
  }

  text(chars: string, width: number, [colour, , marks]: CellStyle): void {
    const shape = shapeOf(chars);
    const opacity = marks.includes("d") ? DIM_OPACITY : 1;
    this.colour(colour, opacity * ((shape && "boxes" in shape && shape.opacity) || 1));
    if (shape) this.shape(shape);
    else if (chars !== " ") this.glyphs.draw(chars, width, marks.includes("b"), marks.includes("i"));
    for (const [mark, y] of Object.entries(RULES)) if (marks.includes(mark)) this.fill([0, y, width, y + 1]);
  }

  dispose(): void {
    this.glyphs.dispose();
    this.paint.delete();
  }

  private shape(shape: Shape): void {
    const { Path, PaintStyle } = this.rasterizer.skia;
    if ("boxes" in shape) {
      // Strokes that cross would show twice as strong where they are dim.
      const layered = shape.boxes.length > 1 && (this.paint.getColor()[3] as number) < 1;
      if (layered) {
        this.canvas.saveLayer(this.paint, [0, 0, CELL.width, CELL.height]);
        this.paint.setAlphaf(1);
      }
      for (const box of shape.boxes) this.fill(box);
      if (layered) this.canvas.restore();
      return;
    }
    const path = Path.MakeFromSVGString(shape.path);
    if (!path) return;
    this.paint.setAntiAlias(true);
    if (shape.stroke) this.paint.setStyle(PaintStyle.Stroke);
    this.canvas.drawPath(path, this.paint);
    this.paint.setStyle(PaintStyle.Fill);
    path.delete();
  }

  private colour(hex: string, opacity: number): void {
    this.paint.setColorInt(((Math.round(opacity * 255) << 24) | Number.parseInt(hex.slice(1), 16)) >>> 0);
  }

  /** In small cells a thin line can fall between pixels, and only smoothing keeps it. */
  private fill([left, top, right, bottom]: Box): void {
    this.paint.setAntiAlias(Math.min(right - left, bottom - top) * this.scale < 1);
    this.canvas.drawRect4f(left, top, right, bottom, this.paint);
  }
}
