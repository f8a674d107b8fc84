import { colourEnd } from "./plain-text.js";

const [LF, CR, ESC] = [10, 13, 0x1b];

/**
 * Shortens plain output to what can still affect a screen that scrolls as a whole: the colours in force, and the last
 * lines. One screen's worth of lines takes the cursor to the bottom from anywhere, and a second scrolls all else away.
 */
export function skipAhead(pieces: Buffer[], rows: number, feedReturns: boolean): Buffer {
  let lines = 0;
  for (let index = pieces.length - 1; index >= 0; index--) {
    const data = pieces[index] as Buffer;
    let cut = data.length;
    while (lines < 2 * rows && cut > 0) {
      cut = data.lastIndexOf(LF, cut - 1);
      if (cut >= 0) lines++;
    }
    // The kept part has to begin in a known column. On a pipe a line feed also returns the cursor.
    if (lines === 2 * rows && !feedReturns) cut = data.lastIndexOf(CR, cut);
    if (lines < 2 * rows || cut < 0) continue;
    const colours = coloursOf([...pieces.slice(0, index), data.subarray(0, cut)]);
    return Buffer.concat([...colours, data.subarray(cut), ...pieces.slice(index + 1)]);
  }
  return Buffer.concat(pieces);
}

/** A flood holds the same few sequences over and over, and a look in a map for each would take most of the time. */
const recent = new Int32Array(256);

/** Each colour sequence only sets values, so just the last of its kind counts, and none before a reset. */
export function coloursOf(pieces: Buffer[]): Buffer[] {
  const found = new Map<number | string, Buffer>();
  recent.fill(-1);
  for (const data of pieces.toReversed()) {
    for (let at = data.lastIndexOf(ESC); at >= 0; at--) {
      const stop = data[at] === ESC ? colourEnd(data, at) : 0;
      if (stop === 0) continue;
      const key = keyOf(data, at + 2, stop - 1);
      if (typeof key === "number") {
        if (recent[key & 255] === key) continue;
        recent[key & 255] = key;
      }
      if (!found.has(key)) found.set(key, data.subarray(at, stop));
      if (isReset(data, at + 2)) return [...found.values()].reverse();
    }
  }
  return [...found.values()].reverse();
}

/** Short parameters are packed into a number, since making a string of each would take most of the time. */
function keyOf(data: Buffer, from: number, to: number): number | string {
  if (to - from > 13) return data.toString("latin1", from, to);
  let key = 0;
  for (let at = from; at < to; at++) key = key * 13 + (data[at] as number) - 0x2f;
  return key;
}

function isReset(data: Buffer, from: number): boolean {
  let at = from;
  while (data[at] === 0x30) at++;
  return data[at] === 0x6d || data[at] === 0x3b;
}
