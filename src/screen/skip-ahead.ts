import { colourEnd } from "./plain-text.js";

const [LF, CR, ESC] = [10, 13, 0x1b];

/**
 * Shortens plain output to what can still affect a screen that scrolls as a whole: the colours in force, and the last
 * lines. One screen's worth of lines takes the cursor to the bottom from anywhere, and a second scrolls all else away.
 */
export function skipAhead(data: Buffer, rows: number, feedReturns: boolean): Buffer {
  let cut = data.length;
  for (let lines = 0; lines < 2 * rows && cut > 0; lines++) cut = data.lastIndexOf(LF, cut - 1);
  // The kept part has to begin in a known column. On a pipe a line feed also returns the cursor.
  if (cut > 0 && !feedReturns) cut = data.lastIndexOf(CR, cut);
  return cut > 0 ? Buffer.concat([...coloursAt(data, cut), data.subarray(cut)]) : data;
}

/** Each colour sequence only sets values, so just the last of its kind counts, and none before a reset. */
export function coloursAt(data: Buffer, end: number): Buffer[] {
  const found = new Map<number | string, Buffer>();
  // A flood holds the same few sequences over and over, and a look in the map for each would take most of the time.
  const recent = new Int32Array(256).fill(-1);
  for (let at = data.lastIndexOf(ESC, end - 1); at >= 0; at--) {
    const stop = data[at] === ESC ? colourEnd(data, at) : 0;
    if (stop === 0) continue;
    const key = keyOf(data, at + 2, stop - 1);
    if (typeof key === "number") {
      if (recent[key & 255] === key) continue;
      recent[key & 255] = key;
    }
    if (!found.has(key)) found.set(key, data.subarray(at, stop));
    if (isReset(data, at + 2)) break;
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
