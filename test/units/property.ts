import fc from "fast-check";
import { expect, test } from "vitest";

/** `npm run fuzz` sets these. Without them each property runs a fixed number of cases from a fixed seed. */
const seed = Number(process.env.TERMCUE_TEST_SEED ?? 1);
const fuzzMs = Number(process.env.TERMCUE_TEST_FUZZ_MS ?? 0);

/** `after` checks that the generated cases reached what they were meant to. */
export function property(name, arbitraries, check, { runs = 200, after = () => {} } = {}) {
  test(name, { timeout: 120_000 + fuzzMs }, () => {
    const length = fuzzMs ? { numRuns: 2 ** 31, interruptAfterTimeLimit: fuzzMs } : { numRuns: runs };
    const result = fc.check(
      fc.property(...arbitraries, (...values) => void check(...values)),
      { seed, ...length },
    );
    if (result.failed) throw new Error(fc.defaultReportMessage(result), { cause: result.errorInstance });
    if (fuzzMs) process.stdout.write(`${String(result.numRuns).padStart(9)} cases: ${name}\n`);
    expect(result.numRuns).toBeGreaterThan(0);
    after();
  });
}

/** Chunk lengths, used in a cycle. */
export const chunkings = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 5000 })), {
  minLength: 1,
  maxLength: 5,
});

/** Gives copies, since a reader may change its chunk. */
export function cut(data, lengths) {
  const bytes = Buffer.from(data);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(Buffer.from(bytes.subarray(at, at + lengths[chunks.length % lengths.length])));
  }
  return chunks;
}
