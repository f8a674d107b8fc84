import fc from "fast-check";
import { expect, test } from "vitest";
import { screenOrChanges, shortenRules } from "../../src/tools/text/changes.js";

const page = (first, length = 20) => Array.from({ length }, (_, row) => `this is line number ${first + row}`);

test("rows that scrolled are named, not repeated", () => {
  expect(screenOrChanges([...page(8), ":"], [...page(10), ":"]).text).toBe(
    "1|this is line number 8\n2|this is line number 9\n[rows 3-20 are the last screen's rows 1-18]",
  );
  expect(screenOrChanges([...page(11), "(END)"], [...page(10), ":"]).text).toBe(
    "[rows 1-19 are the last screen's rows 2-20]\n20|this is line number 30\n21|(END)",
  );
});

test("the last screen and the changes always give the new screen", () => {
  const screen = fc
    .tuple(fc.nat(12), fc.integer({ min: 1, max: 20 }), fc.array(fc.nat(19), { maxLength: 3 }))
    .map(([first, length, blank]) => page(first, length).map((line, row) => (blank.includes(row) ? "" : line)));
  const rebuilds = (before, after) => {
    const { text, fact } = screenOrChanges(after, before);
    fc.pre(fact !== undefined);
    const rows = [...before];
    for (const [, row, line] of text.matchAll(/^(\d+)\|(.*)$/gm)) rows[row - 1] = line;
    for (const [, start, end, from] of text.matchAll(/^\[rows (\d+)-(\d+) .* (\d+)-\d+\]$/gm))
      for (let at = 0; at <= end - start; at++) rows[start - 1 + at] = before[from - 1 + at];
    expect(rows.join("\n").trimEnd()).toBe(after.join("\n").trimEnd());
  };
  fc.assert(fc.property(screen, screen, rebuilds), { seed: 1, numRuns: 500 });
});

test("a long rule becomes a count, and text and short rules stay", () => {
  expect(shortenRules(`${"⎯".repeat(50)} Failed ${"█".repeat(16)}${"░".repeat(4)}`)).toBe("⎯[×50] Failed █[×16]░░░░");
  const plain = `${"0".repeat(40)} ${"=".repeat(40)} ├── src`;
  expect(shortenRules(plain)).toBe(plain);
});
