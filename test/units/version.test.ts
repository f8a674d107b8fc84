import fc from "fast-check";
import { expect, test } from "vitest";
import { isNewer } from "../../src/protocol/version.js";
import { property } from "./property.js";

const number = fc.oneof(fc.nat(2), fc.nat(12), fc.nat(2 ** 40));
const releases = fc.tuple(number, number, number);

property("releases are ordered by their numbers", [releases, releases], (one, other) => {
  const at = one.findIndex((part, index) => part !== other[index]);
  expect(isNewer(one.join("."), other.join("."))).toBe(at >= 0 && one[at] > other[at]);
});

test("previews come before their release, in the order of semantic versioning", () => {
  const previews = "2 10 1a dev dev.3 dev.12 dev.x dev-x rc10 rc9".split(" ").map((preview) => `1.2.0-${preview}`);
  const order = ["1.1.9", ...previews, "1.2.0", "1.2.1-rc.1", "1.10.0"];
  for (const [i, one] of order.entries()) {
    for (const [j, other] of order.entries()) expect(isNewer(one, other), `${one} > ${other}`).toBe(i > j);
  }
});

test("build metadata does not count", () => {
  expect([isNewer("1.0.0+b", "1.0.0"), isNewer("1.0.0", "1.0.0+b")]).toEqual([false, false]);
});
