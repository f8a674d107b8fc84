import fc from "fast-check";
import { expect, test } from "vitest";
import { Masker } from "../../src/masking/masker.js";
import { chunkings, cut, property } from "./property.js";

/** Few letters, so that secrets often occur and overlap. */
const texts = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "é"), maxLength, size: "max" });
const secretLists = fc.uniqueArray(texts(4), { maxLength: 3 });

function maskWhole(text, secrets) {
  const [data, masked] = [Buffer.from(text), Buffer.from(text)];
  let count = 0;
  for (const secret of secrets.filter(Boolean).map((each) => Buffer.from(each))) {
    for (let at = 0; at < data.length; at++) {
      if (!data.subarray(at, at + secret.length).equals(secret)) continue;
      masked.fill("*", at, at + secret.length);
      count++;
    }
  }
  return { masked, count };
}

property(
  "masking at any chunking equals masking the whole",
  [secretLists, texts(60), chunkings],
  (secrets, text, lengths) => {
    const masker = new Masker(secrets);
    const parts = cut(text, lengths).map((chunk) => masker.push(chunk));
    const masked = Buffer.concat([...parts, masker.release()]);
    expect({ masked, count: masker.takeCount() }).toEqual(maskWhole(text, secrets));
  },
);

property(
  "no secret shows whole, whenever held bytes are released",
  [secretLists, texts(60), chunkings, fc.array(fc.boolean())],
  (secrets, text, lengths, releases) => {
    const masker = new Masker(secrets);
    const parts = cut(text, lengths).flatMap((chunk, n) => [
      masker.push(chunk),
      ...(releases[n] ? [masker.release()] : []),
    ]);
    const masked = Buffer.concat([...parts, masker.release()]);
    expect(masked.length).toBe(Buffer.byteLength(text));
    expect(secrets.filter((secret) => secret && masked.includes(secret))).toEqual([]);
  },
);

test("most of a secret is masked on release, and a short start of one is not", () => {
  const shown = (text) => {
    const masker = new Masker(["tok_0123456789abcdef"]);
    return `${masker.push(Buffer.from(text))}${masker.release()}`;
  };
  expect([shown("is tok_01234567"), shown("is tok")]).toEqual(["is ************", "is tok"]);
});

property(
  "colours inside a secret neither hide it nor get masked",
  [secretLists, texts(40), chunkings, fc.nat()],
  (secrets, text, lengths, seed) => {
    const coloured = [...text]
      .map((char, index) => ((seed >> (index % 31)) & 1 ? `${char}\x1b[01;31m\x1b[K` : char))
      .join("");
    const masker = new Masker(secrets);
    const masked = Buffer.concat([...cut(coloured, lengths).map((chunk) => masker.push(chunk)), masker.release()]);
    expect(masked.toString("latin1").replaceAll("\x1b[01;31m\x1b[K", "")).toBe(
      maskWhole(text, secrets).masked.toString("latin1"),
    );
  },
);

property(
  "in a flood, a secret is masked wherever it stands and however it is coloured or cut",
  [secretLists, texts(12), fc.nat(), fc.nat(20_000), fc.nat(60)],
  (secrets, text, seed, before, cutAfter) => {
    const filler = (bytes) => "\x1b[32mx\x1b[m y\n".repeat(bytes / 12);
    const coloured = [...text].map((char, index) => ((seed >> index) & 1 ? `${char}\x1b[1m` : char)).join("");
    const data = Buffer.from(filler(before) + coloured + filler(12_000));
    const at = filler(before).length + cutAfter;
    const masker = new Masker(secrets);
    const masked = Buffer.concat([masker.push(data.subarray(0, at)), masker.push(data.subarray(at)), masker.release()]);
    const whole = maskWhole(text, secrets);
    const middle = masked.toString("latin1", filler(before).length, data.length - filler(12_000).length);
    expect([middle.replaceAll("\x1b[1m", ""), masker.takeCount()]).toEqual([
      whole.masked.toString("latin1"),
      whole.count,
    ]);
  },
);
