import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countTrouble, digestOf, linesOf } from "../../src/digest/digest.js";
import { mayBeTrouble, SEVERITY, severityOf } from "../../src/digest/trouble.js";
import { digest, sourceOf, times, word } from "./support.js";

const seed = Number(process.env.TERMCUE_TEST_SEED ?? 1);
const compiling = (count, from = 0) => times(count, (at) => `   Compiling ${word(at + from)} v0.1.${at}`);
const tokens = (lines) => lines.join("\n").length / 4;
const warning = (at) => [
  `part${at}.c: In function 'part${at}':`,
  `part${at}.c:3:9: warning: unused variable '${word(at)}' [-Wunused-variable]`,
  `    3 |     int ${word(at)};`,
  "      |         ^~~~",
  "",
];

test.for(
  Object.entries({
    error: [
      ...[
        "a.c:1:2: error: no",
        "error[E0308]: types",
        "FAILED a::b",
        "TypeError: x",
        "npm ERR! code 1",
        "3 tests failed",
      ],
      ...[
        "Checking x.c ✗",
        "a.c:1:2: Fehler: nein",
        "a.c: ошибка: нет",
        "错误：无",
        '{"level":"error"}',
        "Segmentation fault",
      ],
    ],
    problem: ["Checking y.c crashed", "Nothing provides libfoo", "cp: cannot stat 'a'", "not ok 3 - adds"],
    warning: ["warning: this may fail", "npm WARN deprecated a", "a.c:1: Warnung: nein", "DeprecationWarning: old"],
    doubt: ["Skipping lib", "ok 3 - adds # SKIP", "udev not started"],
    none: [
      "Compiling thiserror v1",
      "cc -Werror src/error.c",
      "✓ reports an error",
      "test fails_well ... ok",
      "0 errors, 0 warnings",
      "failover up",
    ],
  }),
)("lines whose severity is %s", ([name, lines]) => {
  for (const line of lines) {
    expect(severityOf(line), line).toBe(SEVERITY[name]);
    const bytes = Buffer.from(line);
    if (SEVERITY[name] >= SEVERITY.warning) expect(mayBeTrouble(bytes, 0, bytes.length), line).toBe(true);
  }
});

describe("output that fits", () => {
  const fitting = (lines, succeeded = true) => digest(lines, { fits: true, succeeded });

  test.for([
    "warning: unused variable",
    "   Compiling old v0.1.0 (deprecated)",
    "   Compiling x.c ✗",
    "   Compiling y.c crashed",
    "   Compiling z v0.1.0 with a twist",
    "     Locking 10 packages to latest compatible versions",
  ])("an odd line among routine ones stays, with the step before it: %s", async (odd) => {
    const [before, after] = [compiling(9), compiling(9, 9)];
    expect(await fitting([...before, odd, ...after])).toEqual([
      ...[before[0], "[… lines 2-8]", before[8], odd],
      ...[after[0], "[… lines 12-18]", after[8]],
    ]);
  });

  test.for([
    "Nothing provides lib# needed by app",
    "Removing lib# (1.0) ...",
    "ok # - parses # SKIP",
    "not ok # - parses",
  ])("lines like %j are never routine", async (shape) => {
    const lines = times(30, (at) => shape.replace("#", at));
    for (const succeeded of [true, false]) expect(await fitting(lines, succeeded)).toEqual(lines);
  });

  test("without success the last lines stay, whatever they say", async () => {
    const lines = [...compiling(30), ...times(10, (at) => `Paket lib${at} liegt anderswo`)];
    expect((await fitting(lines, false)).slice(-10)).toEqual(lines.slice(-10));
  });

  test("a diff and a stack stay whole among passing tests", async () => {
    const passes = (from) => times(20, (at) => ` ✓ ${word(at + from)} ${"works ".repeat(at % 4)}`);
    const report = [
      "AssertionError: lists differ",
      "",
      ...times(15, (at) => `+   ${at},`),
      ...times(9, (at) => `    at step (/a/b.js:${at}:1)`),
    ];
    const shown = await fitting([...passes(0), ...report, ...passes(20), ...passes(40)], false);
    expect(shown.join("\n")).toContain(report.join("\n"));
    expect(shown.filter((line) => line.startsWith("[… lines"))).toHaveLength(2);
  });

  test("like warnings fold to the first and a count", async () => {
    expect(await fitting([...times(18, warning), "linked shop"])).toEqual([
      ...warning(1),
      "[… lines 6-90; 18 like the above in all]",
      "linked shop",
    ]);
  });

  test("after success a very long line is shortened, and says so", async () => {
    const line = `Installed ${times(99, (at) => `lib${at}-1.0`).join(" ")}`;
    expect((await fitting([line]))[0]).toMatch(/^Installed lib1-1\.0 .*\[… \d+ bytes …\].* lib99-1\.0$/);
    expect(await fitting([line], false)).toEqual([line]);
  });
});

describe("output over the budget", () => {
  test.for([0, 25_000, 50_000])("one cause after %i lines is found, with or without a word for it", async (at) => {
    for (const cause of ["src/a.c:7:1: error: no such thing", "la cosa se ha roto aquí"]) {
      const shown = await digest([...compiling(at), cause, ...compiling(50_000 - at, at)]);
      expect(shown).toContain(cause);
      expect(tokens(shown)).toBeLessThan(200);
    }
  });

  test("a stack stays in one piece, whether its cause is first or last", async () => {
    const frames = times(12, (at) => [
      `  File "/app/${word(at)}.py", line ${at}, in ${word(at)}`,
      `    ${word(at + 1)}()`,
    ]);
    const stacks = [
      ["Traceback (most recent call last):", ...frames, "KeyError: 'id'"],
      ["Error: boom", ...times(20, (at) => `    at ${word(at)} (/app/a.js:${at}:1)`)],
    ];
    for (const stack of stacks)
      expect((await digest([...compiling(3000), ...stack, ...compiling(3000)])).join("\n")).toContain(stack.join("\n"));
  });

  test("an indented error comes with the heading that names its file", async () => {
    const file = (at) => [`src/${word(at)}.js`, ...times(12, (line) => `  ${line}:1  warning  Unexpected var`), ""];
    const shown = await digest([
      ...times(99, file),
      ...file(100).toSpliced(-1, 0, "  13:1  error  No such name"),
      ...times(99, file),
    ]);
    expect(shown).toEqual(expect.arrayContaining([`src/${word(100)}.js`, "  13:1  error  No such name"]));
  });

  test("twenty different errors are all given, past the usual size", async () => {
    const errors = times(20, (at) => `a.c:${at}: error: the ${word(at)} ${"is not what it should be, ".repeat(10)}`);
    const shown = await digest(errors.flatMap((error) => [...compiling(200), error]));
    expect(errors.filter((error) => !shown.includes(error))).toEqual([]);
    expect(tokens(shown)).toBeGreaterThan(1300);
  });

  test("a build that succeeded costs little, and keeps one of its like warnings", async () => {
    const shown = await digest([...times(18, (at) => [...compiling(300), ...warning(at)]), "Finished in 3s"], {
      succeeded: true,
    });
    expect(shown.filter((line) => /warning|18 like|Finished/.test(line))).toHaveLength(3);
    expect(tokens(shown)).toBeLessThan(250);
  });

  test("an error is found after more shapes than are remembered, and in a line longer than a block", async () => {
    const noise = times(60_000, (at) => `warning: ${word(at)} and ${word(at * 7)}`);
    const shown = await digest([...noise, `fatal: ${"x".repeat(700_000)}`, ...compiling(100)]);
    expect(shown.find((line) => line.startsWith("fatal: x"))).toMatch(/^fatal: x{393}\[… 699607 bytes …\]$/);
    expect(await countTrouble(sourceOf(noise.join("\n")))).toBe(60_000);
  });
});

const SHAPES = [
  (at) => `Compiling ${word(at)} v${at}`,
  (at) => ` ✓ passes ${at}`,
  (at) => `    at f (a.js:${at}:2)`,
  (at) => `error: ${word(at % 5)} é`,
  (at) => warning(at).join("\n"),
  (at) => `2026-01-02T03:04:05Z ${word(at)} 😀`,
  (at) => "😀 long ".repeat(at * 30),
  () => "",
];
const logs = fc
  .tuple(fc.array(fc.tuple(fc.constantFrom(...SHAPES), fc.nat(40)), { maxLength: 14 }), fc.constantFrom("", "\n"))
  .map(([runs, end]) => runs.flatMap(([shape, length]) => times(length, shape)).join("\n") + end);
const linesIn = (text) => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

test("every line given is a line of the log, in order, and the lines and the gaps cover it exactly", async () => {
  const options = fc.record({
    firstLine: fc.integer({ min: 1, max: 1e6 }),
    maxChars: fc.integer({ min: 100, max: 20_000 }),
    succeeded: fc.constantFrom(true, false, undefined),
    fits: fc.boolean(),
  });
  const covers = async (log, given) => {
    const { text, gaps } = await digestOf(sourceOf(log), given);
    const [lines, seen] = [linesIn(log), []];
    let at = 0;
    for (const line of lines.length > 0 ? text.split("\n") : []) {
      const [, from, to = from] = /^\[… lines? (\d+)(?:-(\d+))?(; \d+ like the above in all)?\]$/.exec(line) ?? [];
      const [, head, bytes, tail] = /^(.*)\[… (\d+) bytes …\](.*)$/.exec(line) ?? [];
      if (from || bytes) seen.push({ from: given.firstLine + at, to: Number(to ?? given.firstLine + at) });
      if (from) expect(Number(from)).toBe(given.firstLine + at);
      else if (bytes) {
        expect([lines[at].startsWith(head), lines[at].endsWith(tail)]).toEqual([true, true]);
        expect(Buffer.byteLength(head + tail) + Number(bytes)).toBe(Buffer.byteLength(lines[at]));
      } else expect(line).toBe(lines[at]);
      if (from && given.fits) expect(lines.slice(at, at + (to - from) + 1).join()).not.toContain("error");
      at += from ? to - from + 1 : 1;
    }
    expect([at, gaps]).toEqual([lines.length, seen]);
    if (!given.fits) expect(text.length).toBeLessThanOrEqual(given.maxChars);
  };
  await fc.assert(fc.asyncProperty(logs, options, covers), { seed, numRuns: 300 });
});

test("a range of lines is exactly those lines", async () => {
  const exact = async (log, first, length) => {
    const source = await linesOf(sourceOf(log), first, first + length);
    const text = Buffer.alloc(source.bytes);
    await source.read(text, 0);
    expect(linesIn(text.toString())).toEqual(linesIn(log).slice(first, first + length));
  };
  await fc.assert(fc.asyncProperty(logs, fc.nat(200), fc.nat(200), exact), { seed });
});
