import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect } from "vitest";
import { encodeKey } from "../../src/screen/keys.js";
import { test } from "../support/fixture.js";
import { property } from "../units/property.js";

const NAMES = [
  "Enter Return CR",
  "Tab",
  "Escape Esc",
  "Backspace BSpace",
  "Space",
  "Insert Ins",
  "Delete Del",
  "Home",
  "End",
  "Up ArrowUp arrow-up",
  "Down ArrowDown",
  "Left ArrowLeft",
  "Right ArrowRight",
  "F1",
  "F5",
  "F12",
  "PageUp PgUp page_up",
  "PageDown PgDn",
].map((names) => names.split(" "));
const MODIFIERS = ["Control+ Ctrl- C- ^", "Alt+ Meta+ M- Option-", "Shift+ S-"].map((names) => names.split(" "));

property(
  "all spellings of a key are one key",
  [fc.constantFrom(...NAMES), fc.shuffledSubarray(MODIFIERS), fc.nat(), fc.boolean(), fc.boolean()],
  (names, held, choice, upper, application) => {
    const plain = [...MODIFIERS.filter((each) => held.includes(each)), names].map(([first]) => first).join("");
    const other = [...held, names].map((each, index) => each[(choice >> (2 * index)) % each.length]).join("");
    expect(encodeKey(upper ? other.toUpperCase() : other.toLowerCase(), application)).toBe(
      encodeKey(plain, application),
    );
  },
);

property(
  "any name is one keystroke or an unknown key",
  [fc.subarray(MODIFIERS.flat(), { maxLength: 3 }), fc.oneof(fc.string({ unit: "binary", maxLength: 2 }), fc.string())],
  (held, name) => {
    let result: string;
    try {
      result = encodeKey(held.join("") + name, false);
    } catch (error) {
      return expect(error.code).toBe("unknownKey");
    }
    expect(result).toMatch(/^\x1b?(?:.|\x1b\[Z|\[[\d;]*[A-Z~]|O[P-S])$/su);
  },
);

test("keys match the terminfo entry that programs are given", ({ needs }) => {
  const entry = execFileSync(needs("infocmp"), ["-1x", "xterm-256color"], { encoding: "utf8" });
  const capabilities = Object.fromEntries(
    [...entry.matchAll(/^\t(k\w+)=(\\E.*),$/gm)].map(([, name, value]) => [name, value.replace("\\E", "\x1b")]),
  );
  const keys = { kcuu1: "Up", kcud1: "Down", kcub1: "Left", kcuf1: "Right", khome: "Home", kend: "End" };
  Object.assign(keys, { kich1: "Insert", kdch1: "Delete", kpp: "PageUp", knp: "PageDown", kcbt: "Shift+Tab" });
  for (const [group, held] of ["", "S-", "C-", "C-S-", "M-"].entries()) {
    for (let n = 1; n <= 12; n++) keys[`kf${12 * group + n}`] = `${held}F${n}`;
  }
  const modified = { UP: "Up", DN: "Down", LFT: "Left", RIT: "Right", HOM: "Home", END: "End", DC: "Del", NXT: "PgDn" };
  for (const [suffix, held] of Object.entries({ "": "S-", 3: "M-", 4: "M-S-", 5: "C-", 6: "C-S-", 7: "C-M-" })) {
    for (const [name, key] of Object.entries(modified)) keys[`k${name}${suffix}`] = held + key;
  }
  // Older entries lack some of the keys with modifiers.
  const listed = Object.keys(keys).filter((name) => name in capabilities);
  expect(listed.length).toBeGreaterThan(70);
  for (const name of listed) expect(encodeKey(keys[name], true), keys[name]).toBe(capabilities[name]);
});

test.for([
  ...Object.entries({ Up: "\x1b[A", Home: "\x1b[H", Enter: "\r", Backspace: "\x7f", "C-Backspace": "\b" }),
  ...Object.entries({ "C-c": "\x03", "Ctrl+C": "\x03", "C-Space": "\0", "C-[": "\x1b", "C-\\": "\x1c", "C-4": "\x1c" }),
  ...Object.entries({
    "C--": "\x1f",
    "M-x": "\x1bx",
    "C-M-a": "\x1b\x01",
    "S-a": "A",
    "S-ß": "ß",
    "+": "+",
    "^": "^",
    é: "é",
  }),
])("%s sends %j", ([key, bytes]) => {
  expect(encodeKey(key, false)).toBe(bytes);
});

test.for(["", "hello", "Ctrl+", "F13", "Ctrl+é", "Super+a"])("%j is unknown", (key) => {
  expect(() => encodeKey(key, false)).toThrow(expect.objectContaining({ code: "unknownKey" }));
});
