// Encodes named keys as xterm does.
import { quote, TermcueError } from "../protocol/errors.js";

const [SHIFT, ALT, CONTROL] = [1, 2, 4];
const MODIFIER = /^(?:(shift|s)|(alt|meta|option|m|a)|(control|ctrl|c))[-+](?=.)|^(\^)(?=.)/is;

const table = <T>(entries: Record<string, T>): Map<string, T> =>
  new Map(Object.entries(entries).flatMap(([names, value]) => names.split(" ").map((name) => [name, value] as const)));

const CHARACTERS = table({
  "enter return cr": "\r",
  tab: "\t",
  "escape esc": "\x1b",
  "backspace bspace": "\x7f",
  space: " ",
});
const CURSOR_KEYS = table({
  "up arrowup": "A",
  "down arrowdown": "B",
  "right arrowright": "C",
  "left arrowleft": "D",
  home: "H",
  end: "F",
});
const KEYPAD_FUNCTIONS = table({ f1: "P", f2: "Q", f3: "R", f4: "S" });
const NUMBERED_KEYS = table({
  "insert ins": 2,
  "delete del": 3,
  "pageup pgup": 5,
  "pagedown pgdn": 6,
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
});
/** Control with a letter or one of @[\]^_`{|}~ keeps the character's low five bits. These are the other pairs. */
const WITH_CONTROL = new Map([
  ...Object.entries({ " ": "\0", 2: "\0", 3: "\x1b", 4: "\x1c", 5: "\x1d", 6: "\x1e", 7: "\x1f", 8: "\x7f" }),
  ...Object.entries({ "/": "\x1f", "-": "\x1f", "?": "\x7f", "\x7f": "\b" }),
]);

export function encodeKey(combo: string, applicationCursor: boolean): string {
  let key = combo;
  let held = 0;
  for (let match = MODIFIER.exec(key); match; match = MODIFIER.exec(key)) {
    held |= match[1] ? SHIFT : match[2] ? ALT : CONTROL;
    key = key.slice(match[0].length);
  }
  const name = key.toLowerCase().replace(/[-_ ]/g, "");
  const modifiers = held ? `;${held + 1}` : "";

  const number = NUMBERED_KEYS.get(name);
  if (number) return `\x1b[${number}${modifiers}~`;
  const letter = CURSOR_KEYS.get(name) ?? KEYPAD_FUNCTIONS.get(name);
  if (letter && held) return `\x1b[1${modifiers}${letter}`;
  if (letter) return applicationCursor || KEYPAD_FUNCTIONS.has(name) ? `\x1bO${letter}` : `\x1b[${letter}`;

  const character = CHARACTERS.get(name) ?? ([...key].length === 1 ? key : undefined);
  const encoded = character && encodeCharacter(character, held);
  if (encoded) return (held & ALT ? "\x1b" : "") + encoded;
  throw new TermcueError(
    "unknownKey",
    `Unknown key ${quote(combo)}. Use one character, or Enter, Tab, Escape, Backspace, Delete, Space, Up, Down, Left, ` +
      "Right, Home, End, PageUp, PageDown, Insert or F1 to F12, after any of Ctrl+, Alt+ and Shift+. To type text, use send.",
  );
}

/** Some letters, such as ß, have no single capital. */
function capitalOf(character: string): string {
  const capital = character.toUpperCase();
  return capital.length === character.length ? capital : character;
}

function encodeCharacter(character: string, held: number): string | undefined {
  if (held & SHIFT && character === "\t") return "\x1b[Z";
  if (!(held & CONTROL)) return held & SHIFT ? capitalOf(character) : character;
  if (/[@-~]/.test(character)) return String.fromCharCode(character.charCodeAt(0) & 0x1f);
  return character < " " ? character : WITH_CONTROL.get(character);
}
