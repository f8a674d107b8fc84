import fc from "fast-check";
import { expect, test } from "vitest";
import { Masker } from "../../src/masking/masker.js";
import { MAX_SECRETS } from "../../src/protocol/secrets.js";
import { chunkings, cut, property } from "./property.js";

const WORD = { word: "storefront", name: "SHOP_LOGIN" };
const TOKEN = "tok_x81Kdd02mQz7";
/** `%` is the word where it stands as a secret. */
const LINES = [
  ...["SHOP_LOGIN=%", "SHOP_LOGIN: %", '"SHOP_LOGIN": "%",', 'declare -x SHOP_LOGIN="%"', "set -x SHOP_LOGIN %"],
  ...["x --password % y", "x --password=%", "mysql -p% storefront", "sshpass -p % ssh", "${SHOP_LOGIN:-%}"],
  ...["postgres://storefront:%@storefront/storefront", "x?password=%&db=storefront", "'password' => '%'"],
  ...["from storefront import db", "mkdir -p storefront", "POSTGRES_DB=storefront", "SHOP_LOGIN=storefronts"],
  ...["SHOP_LOGIN=mystorefront", "SHOP_LOGIN=store", "SHOP_LOGIN=\r\nstorefront", "x".repeat(9000)],
];

function maskStream(masker, text, lengths) {
  return Buffer.concat([...cut(text, lengths).map((chunk) => masker.push(chunk)), masker.release()]).toString();
}

property(
  "a word is masked only where it stands as a secret, at any chunking and in any colours",
  [fc.array(fc.constantFrom(...LINES), { maxLength: 6 }), fc.oneof(chunkings, fc.constant([2 ** 20])), fc.nat()],
  (lines, lengths, seed) => {
    const colour = "\x1b[31m\x1b(B\x1b[m";
    const form = lines.join("\r\n");
    const text = form.replaceAll("%", WORD.word);
    const coloured = text.replace(/[^x\r]/g, (char, index) => ((seed >> (index % 31)) & 1 ? char + colour : char));
    const masker = new Masker([WORD]);
    const expected = form.replaceAll("%", "*".repeat(WORD.word.length));
    expect(maskStream(masker, coloured, lengths).replaceAll(colour, "")).toBe(expected);
    expect([masker.takeCount(), masker.maskText(text)]).toEqual([form.split("%").length - 1, expected]);
  },
);

test("a word is not held back where it is no secret", () => {
  expect(`${new Masker([WORD]).push(Buffer.from("cd storefront"))}`).toBe("cd storefront");
});

property(
  "a line editor's wrap does not hide a secret",
  [
    fc.constantFrom(" \r", " \r\x1b[K%\r", "%\r", "%\b"),
    fc.integer({ min: 4, max: TOKEN.length - 1 }),
    fc.oneof(chunkings, fc.constant([2 ** 20])),
    fc.constantFrom(0, 9000),
  ],
  (wrap, at, lengths, filler) => {
    const draw = (value) =>
      `A=${value.slice(0, at)}${wrap.replace("%", value[at])}${value.slice(at)};${"-".repeat(filler)}`;
    expect(maskStream(new Masker([TOKEN]), draw(TOKEN), lengths)).toBe(draw("*".repeat(TOKEN.length)));
  },
);

test("past the limit the oldest typed secret is forgotten, and none from the launch", () => {
  const masker = new Masker([TOKEN]);
  for (let n = 0; n <= MAX_SECRETS.typed; n++) masker.add([`typed_${n}_x`, TOKEN]);
  expect(masker.patterns).toHaveLength(MAX_SECRETS.typed + 1);
  expect(masker.maskText(`${TOKEN} typed_0_x typed_1_x`)).toBe(`${"*".repeat(TOKEN.length)} typed_0_x *********`);
});
