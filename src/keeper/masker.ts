const ASTERISK = 0x2a;
const EMPTY = Buffer.alloc(0);

/** Replaces secrets in a byte stream with as many asterisks, however the stream is cut into chunks. */
export class Masker {
  private readonly secrets: Buffer[];
  /** The end of the stream, unmasked, while it could be the start of a secret. */
  private open = EMPTY;
  /** The part of `open` that has not been passed on, with complete secrets masked. */
  private held = EMPTY;
  private found = 0;

  constructor(secrets: string[]) {
    this.secrets = secrets.filter(Boolean).map((secret) => Buffer.from(secret));
  }

  get heldBytes(): number {
    return this.held.length;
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
    const text = seen > 0 ? Buffer.concat([this.open, chunk]) : chunk;
    const out = Buffer.concat([this.held, chunk]);
    const passed = seen - this.held.length;
    let openBytes = 0;
    for (const secret of this.secrets) {
      const from = Math.max(0, seen - secret.length + 1);
      for (let at = text.indexOf(secret, from); at >= 0; at = text.indexOf(secret, at + 1)) {
        out.fill(ASTERISK, Math.max(0, at - passed), at - passed + secret.length);
        this.found++;
      }
      openBytes = Math.max(openBytes, overlap(text, secret));
    }
    const ready = Math.max(0, out.length - openBytes);
    this.open = Buffer.from(text.subarray(text.length - openBytes));
    this.held = Buffer.from(out.subarray(ready));
    return out.subarray(0, ready);
  }

  /** Gives up what is held. If the secret goes on after all, the rest is still masked. */
  release(): Buffer {
    const { held, open } = this;
    this.held = EMPTY;
    // Most of a secret is as bad as all of it, and is no coincidence.
    const most = this.secrets.some((secret) => overlap(open, secret) >= Math.max(8, secret.length / 2));
    if (most && held.length > 0) this.found++;
    return most ? held.fill(ASTERISK) : held;
  }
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
