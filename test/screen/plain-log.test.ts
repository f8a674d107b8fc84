import { expect, test } from "vitest";
import { viewOf } from "../../src/screen/view.js";
import { Player, rowsOf } from "./player.js";

const SIZE = { cols: 20, rows: 10 };
/** `^` stands for ESC [, and a line feed for what a terminal's driver makes of it. */
const wire = (text) => text.replaceAll("^", "\x1b[").replaceAll("\n", "\r\n");
const show = (text, size = SIZE) => new Player(size).play([wire(text)]);
const frames = (count, frame) => Array.from({ length: count }, (_, n) => frame(n + 1)).join("");
const eraseLines = (count) => `${Array(count).fill("^2K").join("^1A")}^G`;
const LONG = "echo 0123456789 abcdefghij";

test.each([
  ["a counter", frames(20, (n) => `\r${n}/20`), "20/20"],
  ["a partial overwrite", "abcdef\rXY\n", "XYcdef\n"],
  ["a shorter frame that erases the rest", "downloading\r^Kdone\n", "done\n"],
  ["a shorter frame padded with blanks", "downloading\rdone       \n", "done\n"],
  ["a spinner drawn with backspaces", "wait |\b/\b-\b\\\bok\n", "wait ok\n"],
  ["a manual page's overstrike", "N\bNA\bAM\bME\bE _\bl_\bs\n", "NAME ls\n"],
  ["a cleared screen", "FAIL\n^H^2J^3Jok\n", "FAIL\nok\n"],
  ["a reset", "FAIL\x1bcok\n", "FAIL\nok\n"],
  ["a wrapped line", `${"0".repeat(18)}NEEDLE\n`, `${"0".repeat(18)}NEEDLE\n`],
  ["a move past wide characters", "中✅Z^5GX", "中✅X"],
  ["half a wide character overwritten", "中文\rx\n", "x 文\n"],
  ["a redraw after wide characters wrapped early", `x${"中".repeat(11)}\r文\n`, `x${"中".repeat(9)}文中\n`],
  ["tabs", "a\tb\n", "a\tb\n"],
  ["colours, titles and links", "^1;31m\x1b]0;t\x07a\x1b]8;;x\x1b\\b\x1b]8;;\x1b\\^m\n", "ab\n"],
  ["a full-screen program", "before\n^?1049h^Hdrawn^5;5Hhere^?1049lafter\n", "before\nafter\n"],
  ["a repeated character", "-^4b\n", "-----\n"],
  ["log-update", `top\n${frames(9, (n) => `${n > 1 ? eraseLines(3) : ""}a ${n}\nb ${n}\n`)}`, "top\na 9\nb 9\n"],
  [
    "log-update with lines that wrap",
    `top\n${frames(9, (n) => `${n > 1 ? eraseLines(4) : ""}${LONG} ${n}\nb ${n}\n`)}`,
    `top\n${LONG} 9\nb 9\n`,
  ],
  ["ink, whose frame shrinks", `a\nb\nc\n${eraseLines(4)}done\n`, "done\n"],
  ["a wrapped frame that becomes two short lines", `${LONG}\n^2Aone^K\ntwo^K\n`, "one\ntwo\n"],
  [
    "docker's layers",
    `a: wait\nb: wait\n${frames(9, (n) => `^2A^2K\ra: ${n}\r^2B^1A^2K\rb: ${n}\r^1B`)}end\n`,
    "a: 9\nb: 9\nend\n",
  ],
  ["a redraw from a saved cursor", `top\n\x1b7${frames(9, (n) => `\x1b8^Ja ${n}\nb ${n}\n`)}`, "top\na 9\nb 9\n"],
  [
    "apt's status line",
    `Reading\n\n\x1b7^0;9r\x1b8^1A${frames(2, (n) => `Unpack ${n}\x1b7^10;0f^42mProgress ${n}^49m\x1b8 ok\n`)}\n\x1b7^0;10r\x1b8^1A^J`,
    "Reading\nUnpack 1 ok\nUnpack 2 ok\n",
  ],
  ["readline inserting in a line", "$ eho\b\b^1@c\n", "$ echo\n"],
  ["readline deleting in a line", "$ ecxho\b\b\b^1P\n", "$ echo\n"],
  ["readline typing across the edge", "$ echo 0123456789 ab \rcd\n", "$ echo 0123456789 abcd\n"],
  ["readline going home and to the end of a wrapped line", `$ ${LONG}^A\r^C^C\n\r^8C!\n`, `$ ${LONG}!\n`],
  ["readline inserting in a wrapped line", `$ ${LONG}^A\r^C^Cx${LONG}^A\r^3C\n\r\n`, `$ x${LONG}\n`],
  ["readline erasing back over the edge", "$ echo 0123456789 abc\r^K^A^19C^K\n\r^K^A^19C\n", "$ echo 0123456789 a\n"],
])("the plain log of %s", (_, output, expected) => {
  expect(show(output).finish()).toBe(expected);
  expect(new Player(SIZE).play([wire(output)], [1], (player) => player.recover()).finish()).toBe(expected);
});

test("a character and a sequence may each come in pieces", () => {
  const player = new Player(SIZE).play([[0xe2, 0x82], [0xac, ...Buffer.from("\x1b[3")], "1mX"]);
  expect([player.finish(), rowsOf(player.terminal)]).toEqual(["€X", "€X"]);
});

test("NUL is dropped and malformed bytes are replaced, also at the end", () => {
  expect(new Player(SIZE).play([Buffer.from("a\0b\xffc\n\xf0\x9f", "latin1")]).finish()).toBe("ab\ufffdc\n\ufffd");
});

test("a very long line is whole in the log", () => {
  const line = `${"0".repeat(199_999)}7\n`;
  expect(new Player(SIZE).play([wire(line)], [4096]).finish()).toBe(line);
});

test("on a pipe a carriage return goes to the start of the line, however long", () => {
  expect(new Player(SIZE, true).play([`${LONG}\rECHO\n`]).finish()).toBe(`${LONG.replace("echo", "ECHO")}\n`);
});

test.each([
  ["\x07after", "after"],
  ["", ""],
])("an overlong string is counted (ending in %j)", (end, rest) => {
  const log = new Player(SIZE).play([`before\x1b]52;${"A".repeat(99_995)}${end}`], [4096]).finish();
  expect(log).toBe(`before\n[termcue: 100000 bytes of a control string were dropped]\n${rest}`);
});

test("a cleared screen shows only what came after", () => {
  expect(rowsOf(show("FAIL\n^H^2J^3Jok\n").terminal)).toBe("ok");
});

test("a full-screen program has only its rows after the terminal shrank", () => {
  const player = show("").play([{ cols: 20, rows: 2 }, wire("^?1049hone\ntwo\nthree")]);
  expect(viewOf(player.display.screen.current()).screen).toBe("two\nthree");
});

test("a highlighted row and a suggestion can be told", () => {
  const view = viewOf(show("one\n^7mtwo^0m\n$ gi^2mt status^0m^8D").display.screen.current());
  expect(view).toMatchObject({ highlighted: [1], suggestion: "t status", cursor: { row: 2, col: 4 } });
});

test("a synchronized frame is open until its end", () => {
  const player = show("^?2026hhalf");
  expect(player.display.screen.modes.frameOpen).toBe(true);
  expect(player.play([wire(" whole^?2026l")]).display.screen.modes.frameOpen).toBe(false);
});

test("queries are answered once, and not again after a recovery", () => {
  const player = show("^3;7H^6n\x1b]11;?\x07");
  player.recover();
  expect(player.play([wire("^m^H")]).answers).toBe("\x1b[3;7R\x1b]11;rgb:1616/1818/1d1d\x1b\\");
});

test("a narrower terminal rewraps its rows and keeps the prompt", () => {
  const player = show("0123456789\nabcdefghij\n$ ", { cols: 10, rows: 3 }).play([{ cols: 6, rows: 3 }, "ls"]);
  expect(viewOf(player.display.screen.current()).screen).toBe("abcdef\nghij\n$ ls");
});

test("after a recovery, a resize under a full-screen program keeps the shell's last rows", () => {
  const player = show("one\ntwo\nthree^?1049h", { cols: 10, rows: 3 });
  player.recover();
  expect(rowsOf(player.play([{ cols: 10, rows: 2 }, wire("^?1049l")]).terminal)).toBe("two\nthree");
});
