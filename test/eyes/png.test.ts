import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect } from "vitest";
import { PALETTE, THEME } from "../../src/protocol/palette.js";
import { screen } from "../../src/tools/verbs/screen.js";
import { execute, ROOT } from "../support/fixture.js";
import { test } from "./fixture.js";

const skia = await createRequire(import.meta.url)("canvaskit-wasm")();
const [W, H, MARGIN] = [9, 18, 8];
const { foreground: INK, background: GROUND } = THEME;
const range = (length) => [...Array(length).keys()];

function decode(png) {
  const image = skia.MakeImageFromEncoded(png);
  const [width, height] = [image.width(), image.height()];
  const format = { colorType: skia.ColorType.RGBA_8888, alphaType: skia.AlphaType.Unpremul };
  const data = Buffer.from(image.readPixels(0, 0, { width, height, ...format, colorSpace: skia.ColorSpace.SRGB }));
  image.delete();
  const at = (x, y) => {
    const start = 4 * ((y + MARGIN) * width + x + MARGIN);
    return `#${data.toString("hex", start, start + 3)}`;
  };
  /** The pixels of some cells of a row. */
  const cell = (row, col, cells = 1) =>
    range(H).flatMap((y) => range(cells * W).map((x) => at(col * W + x, row * H + y)));
  const colours = (...place) => [...new Set(cell(...place))];
  const ink = (...place) => cell(...place).filter((pixel) => pixel !== GROUND).length;
  /** The drawn pixels that are joined to this one. */
  const joined = (x, y, seen = new Set()) => {
    if (seen.has(`${x},${y}`) || at(x, y) === GROUND) return seen;
    seen.add(`${x},${y}`);
    for (const step of [-1, 1]) joined(x + step, y, joined(x, y + step, seen));
    return seen;
  };
  return { width, height, at, cell, colours, ink, joined };
}

async function show(terminals, place, text, size = { cols: 40, rows: 8 }) {
  writeFileSync(join(place.dir, "shown"), `\x1b[?25l${text}`);
  const terminal = await terminals.open("shown", "cat shown", size);
  await terminal.waitForExit();
  return terminal;
}
const draw = async (...given) => decode(await (await show(...given)).png());

test("backgrounds have exactly their colours, to the edges of their cells", async ({ terminals, place }) => {
  const indexed = range(256).map((index) => `\x1b[48;5;${index}m `);
  const rest = "\x1b[41m \x1b[102m \x1b[48;2;1;2;3m \x1b[0;7m \x1b[34m \x1b[0;44m\x1b[K";
  const picture = await draw(terminals, place, indexed.join("") + rest, { cols: 32, rows: 10 });
  expect([picture.width, picture.height]).toEqual([32 * W + 16, 10 * H + 16]);
  expect(range(256).flatMap((index) => picture.colours(index >> 5, index % 32))).toEqual(PALETTE);
  const expected = [PALETTE[1], PALETTE[10], "#010203", INK, PALETTE[4], PALETTE[4]];
  expect([0, 1, 2, 3, 4, 31].flatMap((col) => picture.colours(8, col))).toEqual(expected);
  expect([...picture.colours(9, 0, 32), picture.at(-MARGIN, 10 * H + MARGIN - 1)]).toEqual([GROUND, GROUND]);
});

test("each style shows", async ({ terminals, place }) => {
  const styles = [0, 1, 3, 8, "1;38;2;255;0;0"].map((code) => `\x1b[0;${code}mH `).join("");
  const { cell, ink, at, colours } = await draw(terminals, place, `${styles}\n\x1b[0;4m \x1b[0;9m \x1b[0;2m█`);
  expect(ink(0, 0)).toBeGreaterThan(20);
  const solid = (col) => cell(0, col).filter((pixel) => pixel === INK).length;
  expect(solid(2)).toBeGreaterThan(solid(0));
  expect(cell(0, 4)).not.toEqual(cell(0, 0));
  expect(ink(0, 6)).toBe(0);
  expect(cell(0, 8)).toContain("#ff0000");
  expect(range(W).flatMap((x) => [at(x, H + 16), at(W + x, H + 9)])).toEqual(Array(2 * W).fill(INK));
  expect([ink(1, 0), ink(1, 1)]).toEqual([W, W]);
  expect(colours(1, 2)).toEqual([expect.stringMatching(/^#8.8.8.$/)]);
});

test("the cursor covers its whole character and shows on a light cell", async ({ terminals, place }) => {
  const wide = await draw(terminals, place, "中\r\x1b[?25h");
  expect([wide.at(0, 0), wide.at(2 * W - 1, H - 1), wide.at(2 * W, 0)]).toEqual([INK, INK, GROUND]);
  expect(wide.cell(0, 0, 2)).toContain(GROUND);
  const light = await draw(terminals, place, "\x1b[107m  \r\x1b[?25h");
  expect([light.colours(0, 0), light.colours(0, 1)]).toEqual([[GROUND], ["#ffffff"]]);
});

test.for(["┌─┐│└┘", "┏━┓┃┗┛", "╭─╮│╰╯"])("a box of %s is one closed line", async (chars, { terminals, place }) => {
  const [a, line, b, bar, c, d] = chars;
  const { joined, ink, at } = await draw(terminals, place, `${a}${line}${b}\n${bar} ${bar}\n${c}${line}${d}`);
  expect(joined(W, 8).size).toBe(ink(0, 0, 3) + ink(1, 0, 3) + ink(2, 0, 3));
  const edges = [...range(W + 2).map((x) => at(W - 1 + x, 8)), ...range(H + 2).map((y) => at(4, H - 1 + y))];
  expect(edges).not.toContain(GROUND);
});

test("a double box is two lines that do not touch", async ({ terminals, place }) => {
  const { joined } = await draw(terminals, place, "╔═╗\n║ ║\n╚═╝");
  const around = (inset) => 2 * (2 * W + 2 * H) - 8 * inset;
  expect([joined(W, 7).size, joined(W, 9).size]).toEqual([around(-1), around(1)]);
});

test("blocks tile, and braille has its dots", async ({ terminals, place }) => {
  const { colours, ink, at } = await draw(terminals, place, "███\n▀▄▌▐▚▞\n⠁⢀⣿\u2800");
  expect(colours(0, 0, 3)).toEqual([INK]);
  expect([0, 2, 4].map((col) => ink(1, col, 2))).toEqual([W * H, W * H, W * H]);
  expect([at(0, H), at(W, H), at(W, 2 * H - 1)]).toEqual([INK, GROUND, INK]);
  expect(range(4).map((col) => ink(2, col))).toEqual([4, 4, 32, 0]);
  expect([at(2, 2 * H + 2), at(W + 6, 2 * H + 14)]).toEqual([INK, INK]);
});

test("wide characters have their own glyphs, two cells wide, and emoji are in colour", async ({ terminals, place }) => {
  const { cell, ink, colours } = await draw(terminals, place, "中體あ한😀✅█\n\u{20000}\ne\u0301é");
  const glyphs = range(6).map((index) => cell(0, 2 * index, 2).join());
  expect(new Set([...glyphs, cell(1, 0, 2).join()]).size).toBe(7);
  for (const col of range(12)) expect(ink(0, col)).toBeGreaterThan(8);
  expect(cell(0, 8, 2)).toContain("#ffcc4d");
  expect(colours(0, 12)).toEqual([INK]);
  expect(ink(1, 0, 2)).toBeGreaterThan(0);
  expect(cell(2, 0)).toEqual(cell(2, 1));
});

test("a mark without a composed form is drawn on its letter", async ({ terminals, place }) => {
  const { ink } = await draw(terminals, place, " x  x\u0301  x\u0323 ");
  expect(Math.min(ink(0, 4), ink(0, 7))).toBeGreaterThan(ink(0, 1));
  expect([3, 5, 6, 8].map((col) => ink(0, col))).toEqual([0, 0, 0, 0]);
});

test("the largest terminal gets smaller cells, without seams", async ({ terminals, place }) => {
  const { width, height, at } = await draw(terminals, place, "\x1b[499;999H██\x1b[500;999H██", {
    cols: 1000,
    rows: 500,
  });
  expect([width, height]).toEqual([4016, 4016]);
  expect(range(16).flatMap((y) => range(8).map((x) => at(3992 + x, 3984 + y)))).toEqual(Array(128).fill(INK));
  expect(at(3991, 3999)).toBe(GROUND);
});

test("--png writes the same picture for its owner alone, and says why when it cannot", async ({ terminals, place }) => {
  const png = await (await show(terminals, place, "hello")).png();
  const file = join(place.dir, "a.png");
  writeFileSync(file, "old");
  chmodSync(file, 0o644);
  symlinkSync("a.png", join(place.dir, "link.png"));
  expect(await place.json(["screen", "shown", "--png", "link.png"])).toMatchObject({ screen: "hello" });
  expect(readFileSync(file).equals(png)).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  for (const bad of ["no/such.png", ".", ""])
    expect((await place.json(["screen", "shown", `--png=${bad}`])).error.code).toBe("fileUnwritable");
  expect(readdirSync(place.dir).sort()).toEqual(["a.png", "link.png", "shown"]);
});

test("the verb returns the picture without a file", async ({ terminals, place, client }) => {
  const png = await (await show(terminals, place, "hello")).png();
  const { image, text } = await screen.run({ name: "shown", image: true }, { client, options: {} });
  expect([image.equals(png), text]).toEqual([true, "hello\n[40×8]"]);
  expect(readdirSync(place.dir)).toEqual(["shown"]);
});

test("a picture too large for a model is refused", async ({ terminals, place, client }) => {
  const noise = createHash("shake256", { outputLength: 4 * 50_000 })
    .update("seed")
    .digest();
  const cells = range(50_000).map((cell) => {
    const [red, green, blue, char] = noise.subarray(4 * cell, 4 * cell + 4);
    return `\x1b[38;2;${red};${green};${blue}m${String.fromCharCode(65 + (char % 26))}`;
  });
  await show(terminals, place, cells.join(""), { cols: 250, rows: 200 });
  const result = screen.run({ name: "shown", image: true }, { client, options: {} });
  await expect(result.then(({ image }) => image.length)).rejects.toMatchObject({ code: "resourceLimit" });
});

test("importing the library does not load the rasteriser", async () => {
  const script = `import("termcue").then(() => console.log(Object.keys(require.cache).join()))`;
  const { stdout, status } = await execute(process.execPath, ["-e", script], { cwd: ROOT });
  expect([status, /canvaskit/.test(stdout)]).toEqual([0, false]);
});
