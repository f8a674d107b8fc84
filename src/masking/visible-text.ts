// Reads output as a person would see it, so that colours and line wraps cannot hide a secret.
const [BACKSPACE, LF, CR, ESC, SPACE] = [0x08, 0x0a, 0x0d, 0x1b, 0x20];
/** How many of a secret's bytes are tried for rarity. */
const ANCHORS = 24;

export interface VisibleText {
  text: Buffer;
  /** Where each of its bytes is in the output. */
  placeOf(index: number): number;
  /** Where a byte was drawn a second time, by its index. */
  redrawn?: Map<number, number>;
}

/** Shared, since a result is used before the next is made. */
let scratch = { text: Buffer.alloc(0), places: new Int32Array(0) };

/**
 * Leaves out the colours and erasures that grep, say, puts in the middle of a word, and what a line editor writes to
 * wrap a line: a space and a carriage return, or a character that it goes back over and draws again.
 */
export function visibleText(data: Buffer, from = 0): VisibleText {
  if (!data.includes(ESC, from) && !data.includes(CR, from) && !data.includes(BACKSPACE, from))
    return { text: data.subarray(from), placeOf: (index) => from + index };
  if (scratch.text.length < data.length)
    scratch = { text: Buffer.alloc(data.length), places: new Int32Array(data.length) };
  const { text, places } = scratch;
  let redrawn: Map<number, number> | undefined;
  let length = 0;
  for (let at = from; at < data.length; ) {
    const byte = data[at] as number;
    if (byte <= ESC) {
      const end = byte === ESC ? invisibleEnd(data, at) : 0;
      if (end > 0) {
        at = end;
        continue;
      }
      if (goesBack(data, at) && length > 0) {
        if (byte === CR && data[at - 1] === SPACE) {
          length--;
          at++;
          continue;
        }
        if (at + 1 === data.length) break;
        if (data[at + 1] === text[length - 1]) {
          redrawn ??= new Map();
          redrawn.set(length - 1, at + 1);
          at += 2;
          continue;
        }
      }
    }
    text[length] = byte;
    places[length++] = at++;
  }
  return { text: text.subarray(0, length), placeOf: (index) => places[index] as number, redrawn };
}

/** False only if the secret is certainly not there. It looks just at the places of the byte that seems rarest. */
export function mayHold(data: Buffer, secret: Buffer): boolean {
  let [anchor, first] = [0, -1];
  // From the first half, so that what follows it is enough to tell.
  for (let index = 0; index < Math.min(secret.length / 2, ANCHORS); index++) {
    const at = data.indexOf(secret[index] as number);
    if (at < 0) return false;
    if (at > first) [anchor, first] = [index, at];
  }
  for (let start = first; start >= 0; start = data.indexOf(secret[anchor] as number, start + 1)) {
    let [index, at] = [anchor, start];
    while (index < secret.length && at < data.length) {
      const end = data[at] === ESC ? invisibleEnd(data, at) : 0;
      if (end === 0 && data[at] !== secret[index]) break;
      if (end === 0) index++;
      at = end || at + 1;
    }
    if (index === secret.length || goesBack(data, data[at] === SPACE ? at + 1 : at)) return true;
  }
  return false;
}

/** The cursor goes back at `at`, and not in order to end the line. */
function goesBack(data: Buffer, at: number): boolean {
  return data[at] === BACKSPACE || (data[at] === CR && data[at + 1] !== LF && data[at + 1] !== CR);
}

/** The end of a colour or erase-line sequence at `at`, or of the data if it ends inside what may be one; or else 0. */
function invisibleEnd(data: Buffer, at: number): number {
  // terminfo's way to reset colours begins with ESC ( B.
  if (data[at + 1] === 0x28) return Math.min(at + 3, data.length);
  if (at + 1 < data.length && data[at + 1] !== 0x5b) return 0;
  for (let next = at + 2; next < data.length; next++) {
    const byte = data[next] as number;
    if (byte === 0x6d || byte === 0x4b) return next + 1;
    if (byte < 0x30 || byte > 0x3b) return 0;
  }
  return data.length;
}
