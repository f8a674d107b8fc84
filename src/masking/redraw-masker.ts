import { KiB } from "../protocol/limits.js";
import { CHANCE_BYTES } from "./masker.js";
import type { SecretPattern } from "./secret-pattern.js";

/** How much output after an input may be a line editor's: this, and so many bytes for each one typed. */
const WINDOW = { bytes: 16 * KiB, perTypedByte: 16 };
/** Only the latest are looked for, since each costs a search of every piece of text. */
const MAX_TYPED_SECRETS = 16;
const ASTERISK = 0x2a;
/** A piece like this may well be an ordinary word. */
const ORDINARY = /^[a-z ]{0,7}$/;
const [PASTE_ON, PASTE_OFF] = ["\x1b[?2004h", "\x1b[?2004l"];

/** A colour, a window title, text, or any other sequence or control character. */
const TOKENS =
  /(\x1b\[[\d;:]*m|\x1b\(B)|\x1b\][012];([^\x07\x1b]*)|([^\0-\x1f\x7f]+)|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*|[\0-\x1f\x7f]/g;
const UNFINISHED_SEQUENCE = /\x1b(\[[0-?]{0,32}|\()?$/;

/**
 * Masks the pieces of a typed secret. A line editor draws only the part of a line that has changed, so when it recalls
 * history or suggests a completion, the secret is never in the output whole.
 *
 * A piece counts only while a line is being edited, and only if the cursor jumps where the rest of the secret would be.
 */
export class RedrawMasker {
  /** Newest last. */
  private typed: SecretPattern[] = [];
  private inLastInput: SecretPattern[] = [];
  /** The last input, masked. What it holds openly is no piece of a secret. */
  private openText = "";
  private editing = false;
  private bytesLeft = 0;
  private unfinished = "";
  /** The last text that was drawn ended in a masked character. */
  private afterMask = false;

  /** `isEditing` tells whether the program reads key by key. It is asked only if there is something to mask. */
  onInput(maskedText: string, secrets: SecretPattern[], isEditing: () => boolean): void {
    this.inLastInput = secrets.slice(-MAX_TYPED_SECRETS);
    if (secrets.length > 0)
      this.typed = [...this.typed.filter((each) => !secrets.includes(each)), ...secrets].slice(-MAX_TYPED_SECRETS);
    if (this.typed.length === 0) return;
    this.openText = Buffer.from(maskedText).toString("latin1");
    this.editing = isEditing();
    this.bytesLeft = WINDOW.bytes + WINDOW.perTypedByte * maskedText.length;
  }

  /** Masks in place. */
  mask(data: Buffer): Buffer {
    if (this.bytesLeft <= 0) return data;
    const text = this.unfinished + data.toString("latin1", 0, this.bytesLeft);
    const offset = this.unfinished.length;
    this.bytesLeft -= data.length;
    this.unfinished = UNFINISHED_SEQUENCE.exec(text.slice(-40))?.[0] ?? "";
    let run = "";
    let places: number[] = [];
    const extendRun = (part: string, at: number): void => {
      run += part;
      for (let index = 0; index < part.length; index++) places.push(at + index - offset);
    };
    const endRun = (): void => {
      if (run.trim() !== "") this.maskRun(run, places, data);
      [run, places] = ["", []];
    };
    for (const match of text.slice(0, text.length - this.unfinished.length).matchAll(TOKENS)) {
      const [token, colour, title, printed] = match;
      if (printed !== undefined && this.editing) extendRun(printed, match.index);
      else if (colour === undefined) endRun();
      // Line editors ask for bracketed paste for just as long as they edit.
      if (token === PASTE_ON || token === PASTE_OFF) this.editing = token === PASTE_ON;
      // fish puts the first characters of the command in the title, before the directory.
      for (const word of title?.matchAll(/\S+/g) ?? []) {
        extendRun(word[0], match.index + "\x1b]0;".length + word.index);
        endRun();
      }
    }
    endRun();
    return data;
  }

  /** `run` is text that was drawn without a jump of the cursor. */
  private maskRun(run: string, places: number[], data: Buffer): void {
    // At Enter, readline draws the last character again if it is in the last column.
    const repeatsEnd = this.afterMask && run.length === 1 && this.typed.some(({ text }) => text.endsWith(run));
    if (repeatsEnd && this.openText !== run) data[places[0] as number] = ASTERISK;
    for (const pattern of this.typed) {
      const isEchoed = this.inLastInput.includes(pattern);
      for (const [from, to] of piecesOf(pattern.bytes.toString("latin1"), run)) {
        const piece = run.slice(from, to);
        if (this.openText.includes(piece)) continue;
        if (!isEchoed && (ORDINARY.test(piece) || (pattern.isWord && from > 0))) continue;
        for (const place of places.slice(from, to)) data[place] = ASTERISK;
      }
    }
    this.afterMask = data[places[run.trimEnd().length - 1] as number] === ASTERISK;
  }
}

/** All of the run if it is from the secret's middle, or else the secret's end at its start and its start at its end. */
function piecesOf(secret: string, run: string): [from: number, to: number][] {
  // A wrap adds a space, and fish ends a suggestion that it has cut short with an ellipsis.
  const text = run.replace(/( |\xe2\x80\xa6)$/, "");
  const least = CHANCE_BYTES + 1;
  if (text.length < least) return [];
  if (secret.includes(text)) return [[0, text.length]];
  const pieces: [number, number][] = [];
  const [runStart, secretStart] = [text.slice(0, least), secret.slice(0, least)];
  let at = secret.indexOf(runStart);
  while (at >= 0 && !text.startsWith(secret.slice(at))) at = secret.indexOf(runStart, at + 1);
  if (at >= 0) pieces.push([0, secret.length - at]);
  at = text.indexOf(secretStart, text.length - secret.length);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(secretStart, at + 1);
  if (at >= 0) pieces.push([at, text.length]);
  return pieces;
}
