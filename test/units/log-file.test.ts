import { isUtf8 } from "node:buffer";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { LogFile } from "../../src/store/log-file.js";
import { property } from "./property.js";

const folder = mkdtempSync(join(tmpdir(), "termcue-log-"));
afterAll(() => rmSync(folder, { recursive: true }));

const note = (bytes) => `\n[termcue: ${bytes} bytes of output are missing here]\n`;
const texts = fc
  .tuple(fc.constantFrom("\n", "中", "😀\n", "é😀"), fc.oneof(fc.nat(5), fc.nat(1500)))
  .map(([unit, count]) => Array.from({ length: count }, (_, n) => (n % 7) + unit).join(""));
const steps = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: fc.record({ back: fc.oneof(fc.constant(0), fc.nat(300)), text: texts }) },
    { weight: 1, arbitrary: fc.record({ keep: fc.integer({ min: 0, max: 9000 }) }) },
    { weight: 1, arbitrary: fc.constant({ reopen: true }) },
  ),
);

let trims = 0;
property(
  "a log holds the start and the end of what was written, and counts the rest",
  [steps, fc.integer({ min: 50, max: 5000 })],
  (list, pageBytes) => {
    const path = join(folder, "model.log");
    writeFileSync(path, "");
    let log = new LogFile(path);
    let model = Buffer.alloc(0);
    for (const { back, text, keep, reopen } of list) {
      if (text !== undefined) {
        // A redraw never reaches back to what a trim has dropped.
        let offset = Math.max(log.state.spans.at(-1).start, model.length - back);
        while ((model[offset] & 0xc0) === 0x80) offset++;
        log.write(offset, Buffer.from(text));
        model = Buffer.concat([model.subarray(0, offset), Buffer.from(text)]);
      } else if (reopen) {
        log.close();
        log = new LogFile(path, JSON.parse(JSON.stringify(log.state)));
      } else {
        log.trim(keep);
        expect(log.fileBytes).toBeLessThanOrEqual(keep + 4096);
      }
    }
    const { dropped } = log;
    const head = log.state.spans[0].end;
    const expected = dropped
      ? `${model.subarray(0, head)}${note(dropped)}${model.subarray(head + dropped)}`
      : `${model}`;
    const file = readFileSync(path);
    expect([log.size, log.fileBytes, log.failed, isUtf8(file)]).toEqual([model.length, file.length, false, true]);
    expect([`${file}`, `${log.read(0, log.size)}`]).toEqual([expected, expected]);
    let paged = "";
    for (let at = 0, end = 0; at < log.size; at = end) {
      end = log.pageEnd(at, pageBytes);
      expect(end).toBeGreaterThan(at);
      paged += log.read(at, end);
    }
    expect(paged).toBe(expected);
    log.close();
    if (dropped) trims++;
  },
  { after: () => expect(trims).toBeGreaterThan(10) },
);

test("a log that cannot be written keeps its newest part, and resumes with a note", () => {
  const log = new LogFile(join(folder, "later", "out.log"));
  log.append(Buffer.alloc(2 ** 20 + 10, "a"));
  expect([log.failed, `${log.read(0, 12)}`]).toEqual([true, `${note(10)}aa`]);
  mkdirSync(join(folder, "later"));
  log.append(Buffer.from("end"));
  log.close();
  expect(readFileSync(log.path, "utf8")).toBe(`${note(10)}${"a".repeat(2 ** 20)}end`);
  expect([log.failed, log.dropped]).toEqual([true, 0]);
});

test("a successor finishes a trim that was announced", () => {
  const log = new LogFile(join(folder, "cut.log"));
  const whole = "line\n".repeat(5000);
  log.append(Buffer.from(whole));
  log.trim(800);
  const trimmed = readFileSync(log.path, "utf8");
  renameSync(log.path, `${log.path}.${log.state.spans[1].start}`);
  writeFileSync(log.path, whole);
  new LogFile(log.path, log.state).recover();
  expect(readFileSync(log.path, "utf8")).toBe(trimmed);
});
