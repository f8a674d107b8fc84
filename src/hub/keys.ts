// Pi turns on the kitty keyboard protocol or xterm's modifyOtherKeys. Programs in termcue's terminals get neither.
import { parseKey } from "@earendil-works/pi-tui";
import { encodeKey } from "../screen/keys.js";

export const MODE = { applicationCursor: 1, focus: 1004, paste: 2004 };
const [SHIFT, ALT, CONTROL, CAPS_LOCK, NUM_LOCK] = [1, 2, 4, 64, 128];
const RELEASE = "3";

const PASTE = /^\x1b\[200~(.*)\x1b\[201~$/s;
/** The key, with shift, and on a US layout; the modifiers and the kind of event; the text. */
const KITTY = /^\x1b\[(\d+)(?::(\d*))?(?::(\d+))?(?:;(\d*)(?::(\d))?)?(?:;[\d:]+)?u$/;
const OTHER_KEYS = /^\x1b\[27;(\d+);(\d+)~$/;
const LETTERED = /^\x1b(?:O|\[(?:1(?:;(\d+)(?::(\d))?)?)?)([A-DFHPQS])$/;
const NUMBERED = /^\x1b\[(\d+)(?:;(\d+)(?::(\d))?)?~$/;
/** Answers to what the host asked of its own terminal, and the mouse, which comes by another way. */
const NO_KEY = /^\x1b([\]P_].|\[[?<>])/s;

const LETTERS: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  S: "f4",
};
const NUMBERS: Record<string, string> = { 11: "f1", 12: "f2", 13: "f3", 14: "f4" };
/** Kitty numbers keys that have no character from the private use area, the keypad's in this order. */
const PRIVATE = { first: 57344, keypad: 57399, last: 63743 };
const KEYPAD = [..."0123456789./*-+\r=,", ..."left right up down pageup pagedown home end insert delete".split(" ")];

/** What xterm would send for this key or paste, to a program with these modes. Empty if it would send nothing. */
export function legacyInput(data: string, modes: number[]): string {
  const pasted = PASTE.exec(data)?.[1];
  if (pasted !== undefined) return modes.includes(MODE.paste) ? data : pasted;
  if (/^\x1b\[[IO]$/.test(data)) return modes.includes(MODE.focus) ? data : "";
  if (NO_KEY.test(data)) return "";
  const application = modes.includes(MODE.applicationCursor);

  const [, code, shifted, base, held, event] = KITTY.exec(data) ?? [];
  if (code) return event === RELEASE ? "" : character(Number(code), bitsOf(held), application, shifted, base);
  const other = OTHER_KEYS.exec(data);
  if (other) return character(Number(other[2]), bitsOf(other[1]), application);
  const [, letterHeld, letterEvent, letter] = LETTERED.exec(data) ?? [];
  if (letter) return letterEvent === RELEASE ? "" : named(LETTERS[letter], bitsOf(letterHeld), application);
  const [, number, numberHeld, numberEvent] = NUMBERED.exec(data) ?? [];
  if (!number) return data;
  const bits = bitsOf(numberHeld) & (SHIFT | ALT | CONTROL);
  if (numberEvent === RELEASE) return "";
  return NUMBERS[number] ? named(NUMBERS[number], bits, application) : `\x1b[${number}${bits ? `;${bits + 1}` : ""}~`;
}

/** A key as pi-tui names it, such as "ctrl+]" or "G". A paste is no key, whatever it holds. */
export function keyName(data: string): string | undefined {
  const legacy = PASTE.test(data) ? "" : legacyInput(data, []);
  return legacy ? (parseKey(legacy) ?? parseKey(data)) : undefined;
}

const bitsOf = (held: string | undefined): number => Number(held || 1) - 1;

function character(code: number, bits: number, application: boolean, shifted?: string, base?: string): string {
  if (code >= PRIVATE.first && code <= PRIVATE.last) return named(KEYPAD[code - PRIVATE.keypad], bits, application);
  // Control with a Cyrillic letter means the Latin one on the same key.
  const chosen = Number((bits & CONTROL && code > 127 && base) || (bits & SHIFT && shifted) || code);
  if (chosen > 0x10ffff) return "";
  const key = String.fromCodePoint(chosen);
  if (!(bits & CAPS_LOCK) || !/\p{L}/u.test(key)) return named(key, bits, application);
  return named(key.toLowerCase(), bits ^ SHIFT, application);
}

function named(key: string | undefined, bits: number, application: boolean): string {
  // With Command or Super held, a key is the desktop's.
  if (!key || bits & ~(SHIFT | ALT | CONTROL | CAPS_LOCK | NUM_LOCK)) return "";
  const combo = `${bits & SHIFT ? "shift+" : ""}${bits & ALT ? "alt+" : ""}${bits & CONTROL ? "ctrl+" : ""}${key}`;
  try {
    return encodeKey(combo, application);
  } catch {
    // Control has no meaning with this character, and xterm sends it as it is.
    return named(key, bits & ~CONTROL, application);
  }
}
