import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Display } from "../../src/screen/display.js";
import { Emulator } from "../../src/screen/emulator.js";
import { chunkings, property } from "../units/property.js";
import { noise, relativeSteps, sessions, sizes } from "./output.js";
import { dump, emulate, Player, rowsOf, visibly } from "./player.js";

/** The bytes that reach the emulator while `run` runs. */
function emulatedBytes(run) {
  const write = vi.spyOn(Emulator.prototype, "write");
  try {
    run();
    return write.mock.calls.reduce((sum, [data]) => sum + data.length, 0);
  } finally {
    write.mockRestore();
  }
}

/** Restoring the cursor can leave xterm using a character set that is not designated, which no output reproduces. */
function hasStrayCharset({ display }) {
  const { charset, glevel, _charsets } = display.screen.built?.core._charsetService ?? {};
  return charset !== _charsets?.[glevel];
}

const skips = { cases: 0, skipped: 0 };
property(
  "the screen equals full emulation at any chunking",
  [sizes, fc.boolean(), sessions, chunkings],
  (size, pipe, steps, lengths) => {
    const full = emulate(size, pipe, steps);
    const player = new Player(size, pipe);
    const emulated = emulatedBytes(() => player.play(steps, lengths).terminal);
    expect(dump(player.terminal)).toEqual(dump(full.terminal));
    expect(player.answers).toBe(full.answers);
    expect(player.display.alternate).toBe(full.terminal.buffer.active.type === "alternate");
    skips.cases++;
    if (emulated < Buffer.byteLength(steps.filter((step) => !step.cols).join("")) / 2) skips.skipped++;
  },
  { runs: 400, after: () => expect(skips.skipped / skips.cases).toBeGreaterThan(0.1) },
);

property(
  "the plain log is clean text, and the same at any chunking",
  [sizes, fc.boolean(), fc.oneof(sessions, fc.tuple(noise)), chunkings],
  (size, pipe, steps, lengths) => {
    const whole = new Player(size, pipe).play(steps);
    const chunked = new Player(size, pipe).play(steps, lengths);
    expect(chunked.finish()).toBe(whole.finish());
    expect(chunked.marks).toEqual(whole.marks);
    expect(whole.log.toString()).not.toMatch(/[^\P{Cc}\n\t]/u);
  },
  { runs: 400 },
);

property(
  "the plain log of a redraw by relative moves shows what the screen shows",
  [fc.integer({ min: 4, max: 20 }), relativeSteps],
  (cols, steps) => {
    const size = { cols, rows: 200 };
    const full = emulate(size, false, []);
    const { active } = full.terminal.buffer;
    const player = new Player(size);
    // A blank row that a line wrapped into counts once the cursor has left it, hence the last move.
    for (const step of [...steps, "\x1b[A"]) {
      // The log gives one line to any number of empty rows that the cursor skips.
      const down = Number(/^\x1b\[(\d+)[BE]/.exec(step)?.[1] ?? 0);
      if (
        down > 1 &&
        active
          .getLine(active.cursorY + down)
          .translateToString()
          .trim() === ""
      )
        continue;
      full.write(step);
      player.play([step]);
    }
    expect(rowsOf(emulate(size, true, [player.finish()]).terminal)).toBe(rowsOf(full.terminal));
  },
  { runs: 300 },
);

property(
  "going on from a saved state equals never stopping",
  [sizes, fc.boolean(), sessions, chunkings, fc.array(fc.nat(30), { minLength: 1 })],
  (size, pipe, steps, lengths, stops) => {
    const steady = new Player(size, pipe).play(steps, lengths);
    let chunks = 0;
    const stopped = new Player(size, pipe).play(steps, lengths, (player) => {
      if (stops.includes(chunks++) && !hasStrayCharset(player)) player.recover();
    });
    expect(stopped.finish()).toBe(steady.finish());
    expect(stopped.display.screen.modes).toEqual(steady.display.screen.modes);
    expect(dump(stopped.terminal, visibly)).toEqual(dump(steady.terminal, visibly));
    expect([stopped.answers, stopped.marks]).toEqual([steady.answers, steady.marks]);
  },
  { runs: 400 },
);

property(
  "any bytes leave a terminal that works",
  [
    fc.oneof(sizes, fc.constant({ cols: 1, rows: 1 })),
    fc.boolean(),
    fc.array(fc.oneof(noise, noise, sizes), { maxLength: 4 }),
    chunkings,
  ],
  (size, pipe, steps, lengths) => {
    const player = new Player(size, pipe).play(steps, lengths);
    player.recover();
    player.play(["\x18\x1bcok"]);
    expect(rowsOf(player.terminal)).toBe("ok");
    expect(player.finish()).toMatch(/(^|\n)ok$/);
  },
);

test.each([
  ["huge counts", "", [..."STLMIZb@PXABCDEFG"].map((final) => `x\x1b[2000000000${final}`).join(""), 100],
  ["an endless string", "\x1b]52;c;", "QUFB".repeat(16_000), 200],
  ["an endless sequence", "\x1b[", "1;".repeat(8000), 50],
  ["endless combining marks, repeated", "e", `${"\u0301".repeat(8000)}\x1b[999b`, 50],
  ["an endless line that is redrawn", "", `${"x".repeat(16_000)}\b`, 50],
  ["endless colours", "", Array.from({ length: 999 }, (_, n) => `\x1b[38;2;${n % 256};${n >> 8};0m`).join(""), 100],
  ["lines inserted for ever", "", "text\x1b[L\x1b[A".repeat(100), 50],
  ["rows split for ever", "", `${"x".repeat(500)}\x1b[3A\x1b[K\x1b[99A`.repeat(20), 50],
])("%s take bounded memory", (_, start, chunk, times) => {
  const { display } = new Player({ cols: 80, rows: 24 }).play([start]);
  for (let left = times; left > 0; left--) display.write(Buffer.from(chunk));
  display.screen.current();
  expect(JSON.stringify(display.state).length).toBeLessThan(500_000);
});

test("a flood that nobody looks at never reaches the emulator", () => {
  const { display } = new Player({ cols: 80, rows: 24 });
  const lines = "\x1b[32mcompiled\x1b[m\x1b[K a file\r\n".repeat(2000);
  expect(emulatedBytes(() => Array.from({ length: 100 }, () => display.write(Buffer.from(lines))))).toBe(0);
  expect(emulatedBytes(() => display.screen.current())).toBeLessThan(2000);
});

test("of a progress bar's frames only a few reach the emulator", () => {
  const player = new Player({ cols: 80, rows: 24 });
  const bar = Array.from({ length: 5000 }, (_, n) => `\r\x1b[32m${n + 1}\x1b[m/5000`).join("");
  expect(emulatedBytes(() => player.play([bar]).terminal)).toBeLessThan(bar.length / 100);
  expect([rowsOf(player.terminal), player.finish()]).toEqual(["5000/5000", "5000/5000"]);
});

test("a display stops soon after its deadline, and gives back the rest", () => {
  const display = new Display({ screen: { size: { cols: 80, rows: 24 }, snapshot: "" } }, false, () => {});
  const { change, rest } = display.write(Buffer.alloc(100_000, "x"), 0);
  expect([change.data.length + rest.length, rest.length > 90_000]).toEqual([100_000, true]);
});
