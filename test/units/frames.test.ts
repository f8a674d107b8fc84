import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeFrame, FrameDecoder } from "../../src/protocol/frames.js";
import { chunkings, cut, property } from "./property.js";

const MAX_BYTES = 1 << 16;
const frames = fc.array(
  fc.record({
    head: fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }).map((value) => JSON.parse(JSON.stringify(value))),
    body: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  }),
);
const encode = (list) => Buffer.concat(list.map(({ head, body }) => encodeFrame(head, body)));

function decode(data, lengths) {
  const decoder = new FrameDecoder(MAX_BYTES);
  const found = [];
  try {
    for (const chunk of cut(data, lengths)) decoder.push(chunk, (frame) => found.push(frame));
    return { found };
  } catch (error) {
    return { found, fault: error.code ?? error.name };
  }
}

property("frames come back as they were at any chunking", [frames, chunkings], (list, lengths) => {
  expect(decode(encode(list), lengths)).toEqual({ found: list });
});

property(
  "a damaged stream gives the frames before the damage, and the same end at any chunking",
  [frames, frames, fc.nat(), fc.integer({ min: 1, max: 255 }), chunkings],
  (good, rest, place, flip, lengths) => {
    const damaged = encode([{ head: { id: 1 } }, ...rest]);
    damaged[place % damaged.length] ^= flip;
    const stream = Buffer.concat([encode(good), damaged]);
    const result = decode(stream, lengths);
    expect(result.found.slice(0, good.length)).toEqual(good);
    expect([undefined, "resourceLimit", "SyntaxError"]).toContain(result.fault);
    expect(result).toEqual(decode(stream, [Infinity]));
  },
);

test("a frame over the limit is refused by its first eight bytes", () => {
  const frame = (bytes) => encodeFrame(0, Buffer.alloc(bytes - 1));
  expect(decode(frame(MAX_BYTES), [1000]).found).toHaveLength(1);
  expect(decode(frame(MAX_BYTES + 1).subarray(0, 8), [1]).fault).toBe("resourceLimit");
});
