// Generators of terminal output. The screens are small, so that short cases wrap and scroll.
import fc from "fast-check";

const pick = (words) => fc.constantFrom(...words.split(" "));
const csi = (...parts) => fc.tuple(...parts).map((values) => `\x1b[${values.join("")}`);
const count = fc.oneof(fc.constant(""), fc.integer({ min: 0, max: 14 }));
const joined = (piece, maxLength) => fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));

export const sizes = fc.record({ cols: fc.integer({ min: 4, max: 20 }), rows: fc.integer({ min: 2, max: 7 }) });
export const words = fc.constantFrom("a", "lqk", "two words", "0123456789abc", "é", "e\u0301", "中", "文字✅", "😀");
const colours = csi(
  pick(
    "m 0m 1m 2m 3m 4m 5m 7m 8m 9m 22m 24m 27m 53m 31m 39m 44m 49m 92m 103m 0;1m ;32m 1;0m 38;5;200m 48;2;1;2;3m 38:5:9m",
  ),
);
const erasures = csi(pick("K 0K 1K 2K"));
const plain = fc.oneof(
  words,
  words,
  colours,
  erasures,
  fc.constantFrom("\r\n", "\r\n", "\n", "\r", "\t", "\u0301", "\x1b(B"),
);

/** Plain output of many screens, which is what gets skipped. Its start and its end differ from the rest. */
const stretches = fc
  .tuple(joined(plain, 6), joined(plain, 6), fc.constantFrom("\r\n", "\n"), fc.nat(150), joined(plain, 6))
  .map(
    ([start, line, end, lines, last]) =>
      start + Array.from({ length: lines }, (_, n) => n + line + end).join("") + last,
  );

/** The frames of a progress bar, in runs of the same width. */
const frameParts = fc.oneof(pick("# ## 50%"), words, colours, colours, erasures);
const frameRuns = fc
  .tuple(
    joined(frameParts, 2),
    joined(frameParts, 2),
    fc.array(fc.tuple(colours, pick("ab 12 中 █é")), { maxLength: 8 }),
  )
  .map(([start, end, middles]) => middles.map((middle) => `\r${start}${middle.join("")}${end}`).join(""));
const frames = joined(fc.oneof(frameRuns, frameRuns, plain), 4);

const moves = fc.oneof(
  csi(count, pick("A B C D E F G d X @ P L M S T I Z b J g")),
  csi(count, fc.constant(";"), count, pick("H r")),
  fc.constantFrom(
    "\b",
    "\x07",
    "\v",
    "\x1bM",
    "\x1bD",
    "\x1bE",
    "\x1bH",
    "\x1b7",
    "\x1b8",
    "\x1b[s",
    "\x1b[u",
    "\x1b[1\bC",
  ),
);
const modes = fc.oneof(
  csi(
    pick("?1 ?6 ?7 ?9 ?12 ?25 ?45 ?47 ?66 ?1000 ?1002 ?1003 ?1004 ?1006 ?1016 ?1049 ?1049 ?2004 ?2026 4 20"),
    pick("h l"),
  ),
  pick("\x1b(0 \x1b(B \x1b)0 \x1b*0 \x1bn \x0e \x0f \x1b= \x1b> \x1bc \x1b[!p \x1b#8"),
);
const queries = pick("\x1b[6n \x1b[c \x1b[>c \x1b[?2026$p \x1b[?12$p \x1b[20$p \x1b[18t \x1bP$qr\x1b\\");
const strings = pick("\x1b]0;title\x07 \x1b]133;A\x1b\\ \x1b_Gdata\x1b\\");

const anySessions = fc.array(
  fc.oneof(
    { weight: 12, arbitrary: joined(fc.oneof(plain, plain, moves, moves, modes, fc.oneof(queries, strings)), 8) },
    { weight: 3, arbitrary: stretches },
    { weight: 2, arbitrary: frames },
    { weight: 1, arbitrary: sizes },
  ),
  { maxLength: 12, size: "max" },
);

/**
 * Well-formed output, with resizes between. Wide characters stay out once wrapping has been turned off: what xterm does
 * with one that does not fit then depends on how its own input is cut, so there is no one right screen.
 */
export const sessions = anySessions.map((steps) => {
  const from = steps.findIndex((step) => !step.cols && step.includes("\x1b[?7l"));
  return steps.map((step, at) => (from < 0 || at < from || step.cols ? step : step.replace(/[中文字✅😀]/gu, "ww")));
});

/** Any bytes, rich in pieces of sequences and characters. */
export const noise = fc
  .array(
    fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.oneof(plain, moves, modes, queries, strings),
      pick("\x1b \x1b[ \x1b[? \x1b] \x1bP \x1b\\ \x18 ; : 9 99999999999 1049 h m b S L \u009b \x7f \0 \ufeff"),
      fc.constantFrom([0xe2, 0x82], [0xf0, 0x9f], [0xed, 0xa0, 0x80], [0xc0, 0x80]),
    ),
    { maxLength: 80, size: "max" },
  )
  .map((pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece))));

/** What a program that redraws in place writes. */
export const relativeSteps = fc.array(
  fc.oneof(
    words,
    words,
    fc.constantFrom("\r\n", "\r\n", "\r", "\b", "\t"),
    fc.oneof(colours, erasures, fc.constant("\x1b[J")),
    csi(count, pick("A A B C D E F G X @ P L M")),
  ),
  { maxLength: 30, size: "max" },
);
