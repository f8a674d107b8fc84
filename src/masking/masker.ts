import { keyOfSecret, MAX_SECRETS, type Secret, textOfSecret } from "../protocol/secrets.js";
import { SecretPattern } from "./secret-pattern.js";
import { mayHold, type VisibleText, visibleText } from "./visible-text.js";

const [LF, CR, SPACE, ASTERISK] = [0x0a, 0x0d, 0x20, 0x2a];
const EMPTY = Buffer.alloc(0);
/** More colour sequences than anything puts inside one secret. Past this, held output is let go. */
const MAX_COLOUR_BYTES = 4096;
/** Enough of a line to hold the name before a secret, even with a colour for each character. */
const LOOK_BEHIND_BYTES = 1024;
/** So little output is quicker to search than to rule out. */
const SMALL_BYTES = 2048;
/** A start of a secret that is no longer than this is most likely a coincidence. */
export const CHANCE_BYTES = 3;

/** Replaces secrets in a byte stream with as many asterisks, however the stream is cut into chunks or coloured. */
export class Masker {
  private readonly atLaunch: Map<string, SecretPattern>;
  /** Oldest first. */
  private readonly added = new Map<string, SecretPattern>();
  private all: SecretPattern[] = [];
  /** No secret that is still open began further back than this. */
  private reach = 0;
  /** The end of the stream, unmasked: what could be the start of a secret, and its line before that. */
  private recent = EMPTY;
  /** The end of `recent` that has not been passed on, with complete secrets masked. */
  private held = EMPTY;
  private found = 0;

  constructor(secrets: Secret[]) {
    const kept = secrets.filter(textOfSecret).slice(0, MAX_SECRETS.atLaunch);
    this.atLaunch = new Map(kept.map((secret) => [keyOfSecret(secret), new SecretPattern(secret)]));
    this.add([]);
  }

  get patterns(): readonly SecretPattern[] {
    return this.all;
  }

  /** How much of a secret the held output could be. */
  get heldBytes(): number {
    return this.held.length > 0 ? Math.max(1, visibleText(this.held).text.length) : 0;
  }

  /** Past the limit, those that were added longest ago are forgotten. Those from the launch never are. */
  add(secrets: Secret[]): void {
    const { added, atLaunch } = this;
    for (const secret of secrets.filter(textOfSecret)) {
      const key = keyOfSecret(secret);
      const pattern = added.get(key) ?? new SecretPattern(secret);
      added.delete(key);
      if (!atLaunch.has(key)) added.set(key, pattern);
    }
    for (const key of [...added.keys()].slice(0, -MAX_SECRETS.typed)) added.delete(key);
    this.all = [...atLaunch.values(), ...added.values()];
    this.reach = Math.max(0, ...this.all.map(({ bytes }) => bytes.length)) + 2 * MAX_COLOUR_BYTES;
  }

  /** How many secrets were masked since the last call. */
  takeCount(): number {
    const { found } = this;
    this.found = 0;
    return found;
  }

  /** Masks a whole text that is no part of the stream. */
  maskText(text: string): string {
    // A colour inside a secret is the only way for it to be there and not be found by this.
    if (!this.all.some((pattern) => text.includes(pattern.text)) && !/\x1b\[[\d;]*[mK]/.test(text)) return text;
    const data = Buffer.from(`${text}\n`);
    // In input, a carriage return ends a line.
    const visible = visibleText(
      text.includes("\r") ? Buffer.from(data.map((byte) => (byte === CR ? LF : byte))) : data,
    );
    const matches = this.all.flatMap((pattern) => pattern.findIn(visible.text).map((at) => ({ at, pattern })));
    for (const { at, pattern } of matches) blankOut(data, 0, visible, at, at + pattern.bytes.length);
    return matches.length > 0 ? data.toString("utf8", 0, data.length - 1) : text;
  }

  /** Returns what can be passed on now. */
  push(chunk: Buffer): Buffer {
    if (this.all.length === 0) return chunk;
    const seen = this.recent.length;
    const data = seen > 0 ? Buffer.concat([this.recent, chunk]) : chunk;
    const passed = seen - this.held.length;
    // Nearly all output holds no secret, and then only its last line matters, where one may begin.
    const tail = Math.max(data.lastIndexOf(LF) + 1, data.length - this.reach);
    const suspects = data.length < SMALL_BYTES ? this.all : this.all.filter(({ bytes }) => mayHold(data, bytes));
    const out = suspects.length > 0 || this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    const visible = visibleText(data, suspects.length > 0 ? 0 : tail);
    const { text, placeOf } = visible;
    for (const pattern of suspects) {
      for (const at of pattern.findIn(text)) {
        const end = at + pattern.bytes.length;
        const last = placeOf(end - 1);
        // A word is masked only once the character after it has come, which may be in a later chunk.
        if (pattern.isWord ? last >= passed && out[last - passed] !== ASTERISK : last >= seen) this.found++;
        blankOut(out, passed, visible, at, end);
      }
    }
    const begun = this.begunIn(text.subarray(text.lastIndexOf(LF) + 1));
    const length = begun > 0 ? data.length - placeOf(text.length - begun) : 0;
    const openBytes = length > 6 * begun + MAX_COLOUR_BYTES ? 0 : length;
    const ready = Math.max(0, out.length - openBytes);
    const before = data.subarray(Math.max(0, data.length - openBytes - LOOK_BEHIND_BYTES), data.length - openBytes);
    this.recent = Buffer.from(data.subarray(data.length - openBytes - before.length + before.lastIndexOf(LF) + 1));
    this.held = Buffer.from(out.subarray(ready));
    return out.subarray(0, ready);
  }

  /** Gives up what is held. If the secret goes on after all, the rest is still masked. */
  release(): Buffer {
    const { held, recent } = this;
    if (held.length === 0) return held;
    this.held = EMPTY;
    const visible = visibleText(recent);
    const { length } = visible.text;
    for (const pattern of this.all) {
      const begun = pattern.begunIn(visible.text);
      // Most of a secret is as bad as all of it, and is no coincidence.
      if (begun < Math.max(8, pattern.bytes.length / 2) && begun < pattern.bytes.length) continue;
      blankOut(held, recent.length - held.length, visible, length - begun, length);
      this.found++;
      break;
    }
    return held;
  }

  private begunIn(text: Buffer): number {
    const longestIn = (part: Buffer): number => this.all.reduce((most, each) => Math.max(most, each.begunIn(part)), 0);
    // A space at the end may be the first half of a line wrap.
    const beforeSpace = text.at(-1) === SPACE && text.length > CHANCE_BYTES + 1 ? longestIn(text.subarray(0, -1)) : 0;
    return Math.max(longestIn(text), beforeSpace > CHANCE_BYTES ? beforeSpace + 1 : 0);
  }
}

/** Masks a range of the visible text in `out`, which holds the output from `offset` on. */
function blankOut(out: Buffer, offset: number, { placeOf, redrawn }: VisibleText, from: number, to: number): void {
  for (let index = from; index < to; index++) {
    const [place, again] = [placeOf(index), redrawn?.get(index) ?? -1];
    if (place >= offset) out[place - offset] = ASTERISK;
    if (again >= offset) out[again - offset] = ASTERISK;
  }
}
