import { digestOf } from "../../src/digest/digest.js";

export const times = (length, line) => Array.from({ length }, (_, at) => line(at + 1)).flat();

/** A different word for each number, as the names of packages and tests are. */
export const word = (number) =>
  `${number}`.replace(/\d/g, (digit) => ["ba", "ce", "di", "fo", "gu", "ha", "ji", "ko", "lu", "me"][digit]);

export function sourceOf(text) {
  const data = Buffer.from(text);
  return { bytes: data.length, read: async (into, offset) => data.copy(into, 0, Math.min(offset, data.length)) };
}

export async function digest(lines, options = {}) {
  const all = { firstLine: 1, maxChars: 20_000, succeeded: false, fits: false, ...options };
  return (await digestOf(sourceOf(`${lines.join("\n")}\n`), all)).text.split("\n");
}
