const [ASTERISK, ESC] = [0x2a, 0x1b];
const EMPTY = Buffer.alloc(0);
/** More colour sequences than anything puts inside one secret. Past this, held output is let go. */
const MAX_COLOUR_BYTES = 4096;
/** How many of a secret's bytes are tried for rarity. */
const ANCHORS = 24;

/** Output as it reads: without the colours and erasures that grep, say, puts in the middle of a word. */
interface Visible {
  text: Buffer;
  /** Where each of its bytes is in the output. */
  placeOf(index: number): number;
}

/** Replaces secrets in a byte stream with as many asterisks, however the stream is cut into chunks or coloured. */
export class Masker {
  private readonly secrets: Buffer[];
  /** No secret that is still open began further back than this. */
  private readonly reach: number;
  /** The end of the stream, unmasked, while it could be the start of a secret. */
  private open = EMPTY;
  /** The part of `open` that has not been passed on, with complete secrets masked. */
  private held = EMPTY;
  private found = 0;

  constructor(secrets: string[]) {
    this.secrets = secrets.filter(Boolean).map((secret) => Buffer.from(secret));
    this.reach = Math.max(0, ...this.secrets.map(({ length }) => length)) + 2 * MAX_COLOUR_BYTES;
  }

  /** How much of a secret the held output could be. */
  get heldBytes(): number {
    return this.held.length > 0 ? Math.max(1, visible(this.held).text.length) : 0;
  }

  /** How many secrets were masked since the last call. */
  takeCount(): number {
    const { found } = this;
    this.found = 0;
    return found;
  }

  /** Returns what can be passed on now. */
  push(chunk: Buffer): Buffer {
    if (this.secrets.length === 0) return chunk;
    const seen = this.open.length;
    const all = seen > 0 ? Buffer.concat([this.open, chunk]) : chunk;
    const passed = seen - this.held.length;
    // Nearly all output holds no secret, and then only its end matters, where one may begin.
    const tail = Math.max(0, all.length - this.reach);
    const suspect = tail === 0 || this.secrets.some((secret) => mayHold(all, secret));
    const out = suspect || seen > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    const { text, placeOf } = visible(all, suspect ? 0 : tail);
    for (const secret of suspect ? this.secrets : []) {
      for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
        if (placeOf(at + secret.length - 1) < seen) continue;
        for (let index = at; index < at + secret.length; index++) {
          if (placeOf(index) >= passed) out[placeOf(index) - passed] = ASTERISK;
        }
        this.found++;
      }
    }
    const begun = Math.max(...this.secrets.map((secret) => overlap(text, secret)));
    const length = begun > 0 ? all.length - placeOf(text.length - begun) : 0;
    const openBytes = length > begun + MAX_COLOUR_BYTES ? 0 : length;
    const ready = Math.max(0, out.length - openBytes);
    this.open = Buffer.from(all.subarray(all.length - openBytes));
    this.held = Buffer.from(out.subarray(ready));
    return out.subarray(0, ready);
  }

  /** Gives up what is held. If the secret goes on after all, the rest is still masked. */
  release(): Buffer {
    const { held, open } = this;
    const { text, placeOf } = visible(open);
    this.held = EMPTY;
    // Most of a secret is as bad as all of it, and is no coincidence.
    const most = this.secrets.some((secret) => overlap(text, secret) >= Math.max(8, secret.length / 2));
    if (!most || held.length === 0) return held;
    this.found++;
    const places = Array.from(text, (_, index) => placeOf(index) - (open.length - held.length));
    for (const place of places) if (place >= 0) held[place] = ASTERISK;
    return held;
  }
}

/** Shared, since a result is used before the next is made. */
let scratch = { text: EMPTY, places: new Int32Array(0) };

function visible(data: Buffer, from = 0): Visible {
  if (!data.includes(ESC, from)) return { text: data.subarray(from), placeOf: (index) => from + index };
  if (scratch.text.length < data.length)
    scratch = { text: Buffer.alloc(data.length), places: new Int32Array(data.length) };
  const { text, places } = scratch;
  let length = 0;
  for (let at = from; at < data.length; ) {
    const byte = data[at] as number;
    const end = byte === ESC ? invisibleEnd(data, at) : 0;
    if (end > 0) at = end;
    else {
      text[length] = byte;
      places[length++] = at++;
    }
  }
  return { text: text.subarray(0, length), placeOf: (index) => places[index] as number };
}

/** False only if the secret is certainly not there. It looks just at the places of the byte that seems rarest. */
function mayHold(data: Buffer, secret: Buffer): boolean {
  let [anchor, first] = [0, -1];
  // From the first half, so that what follows it is enough to tell.
  for (let index = 0; index < Math.min(secret.length / 2, ANCHORS); index++) {
    const at = data.indexOf(secret[index] as number);
    if (at < 0) return false;
    if (at > first) [anchor, first] = [index, at];
  }
  for (let start = first; start >= 0; start = data.indexOf(secret[anchor] as number, start + 1)) {
    let index = anchor;
    for (let at = start; index < secret.length && at < data.length; ) {
      const end = data[at] === ESC ? invisibleEnd(data, at) : 0;
      if (end === 0 && data[at] !== secret[index]) break;
      if (end === 0) index++;
      at = end || at + 1;
    }
    if (index === secret.length) return true;
  }
  return false;
}

/** The end of a colour or erase-line sequence at `at`, or of the data if it ends inside what may be one; or else 0. */
function invisibleEnd(data: Buffer, at: number): number {
  if (at + 1 < data.length && data[at + 1] !== 0x5b) return 0;
  for (let next = at + 2; next < data.length; next++) {
    const byte = data[next] as number;
    if (byte === 0x6d || byte === 0x4b) return next + 1;
    if (byte < 0x30 || byte > 0x3b) return 0;
  }
  return data.length;
}

/** The length of the longest end of `text` that is a start of `secret`, short of the whole. */
function overlap(text: Buffer, secret: Buffer): number {
  const first = secret[0] as number;
  for (let at = text.indexOf(first, Math.max(0, text.length - secret.length + 1)); at >= 0; ) {
    if (secret.compare(text, at, text.length, 0, text.length - at) === 0) return text.length - at;
    at = text.indexOf(first, at + 1);
  }
  return 0;
}
