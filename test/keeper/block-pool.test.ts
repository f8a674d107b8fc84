import fc from "fast-check";
import { expect, test } from "vitest";
import { BlockPool } from "../../src/keeper/block-pool.js";

test("kept output stays intact while two programs free and reuse blocks", () => {
  const step = fc.record({ program: fc.nat(1), bytes: fc.nat(300_000), dropped: fc.constantFrom(0, 0, 2) });
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const programs = [0, 1].map(() => ({ blocks: new BlockPool(), kept: [] as { data: Buffer; copy: Buffer }[] }));
    for (const [index, { program, bytes, dropped }] of steps.entries()) {
      const { blocks, kept } = programs[program];
      const data = Buffer.alloc(bytes, index + 1);
      kept.push({ data, copy: blocks.keep(data) });
      kept.splice(0, dropped);
      blocks.freeAllBut(kept.map(({ copy }) => copy));
      expect(programs.every((each) => each.kept.every(({ data, copy }) => data.equals(copy)))).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a freed block is used again", () => {
  const blocks = new BlockPool();
  const first = blocks.keep(Buffer.alloc(10_000));
  blocks.freeAllBut([]);
  expect(blocks.keep(Buffer.alloc(10_000)).buffer).toBe(first.buffer);
});
