import { visibleWidth } from "@earendil-works/pi-tui";
import { expect, test } from "vitest";
import { CommandRow } from "../../src/pi/rows/command-row.js";

const theme = { fg: (_colour, text) => `\x1b[36m${text}\x1b[39m`, bold: (text) => text };
const odd = "中文 ✅\t\x1b]52;c;eA==\x07\x1b[2J\u202e ".repeat(9);

function draw(command, details, width, expanded = false) {
  const stored = { state: "exited", exitCode: 1, output: "", startedAt: 0, endedAt: 5, ...details };
  const input = { theme, command, workdir: odd, summarize: true, expanded, expandKey: "", pad: 1, stored };
  return new CommandRow(input, { live() {}, inScrollback: () => false, drew() {}, style: () => "static" }).render(
    width,
  );
}

test("a row fits any width, and holds no control sequence but colours", () => {
  for (const command of [`echo ${odd}\n${odd}`, `grep '${odd}' '${odd}'`]) {
    for (const details of [{ output: `${odd}\n`.repeat(9), log: odd }, { screen: ["\x1b[31m中".repeat(60)] }]) {
      for (const width of [1, 2, 7, 13, 40, 81]) {
        for (const row of [...draw(command, details, width), ...draw(command, details, width, true)]) {
          expect(visibleWidth(row)).toBeLessThanOrEqual(width);
          expect(row.replace(/\x1b\[[\d;]*m/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
        }
      }
    }
  }
});

test("a full-screen program shows its top, and a search that finds nothing is no failure", () => {
  const screen = Array.from({ length: 30 }, (_, row) => `row ${row}`);
  expect(draw("top", { screen, fullScreen: true }, 80).join("\n")).toMatch(/row 0\n.*row 9\n.*20 more rows/s);
  expect(draw("rg x", {}, 80)[0]).toMatch(/✓.*Explored.*no matches/);
  expect(draw("cat x", { output: "No such file" }, 80).join("\n")).toMatch(/✗.*exit 1.*No such file/s);
});
