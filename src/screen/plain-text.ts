import type { Transcript } from "./transcript.js";

/**
 * The length of the UTF-8 sequence at `at`: 0 if it is malformed, and -1 if the data ends inside it.
 * Overlong forms and surrogates are malformed.
 */
export function utf8Length(data: Buffer, at: number): number {
  const lead = data[at] as number;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  for (let next = at + 1; next < at + length; next++) {
    if (next >= data.length) return -1;
    const byte = data[next] as number;
    if (byte < low || byte > high) return 0;
    low = 0x80;
    high = 0xbf;
  }
  return length;
}

/** The code point of a well-formed sequence of two or more bytes. */
export function codePointAt(data: Buffer, at: number, length: number): number {
  let code = (data[at] as number) & (0x7f >> length);
  for (let next = at + 1; next < at + length; next++) code = (code << 6) | ((data[next] as number) & 0x3f);
  return code;
}

/** U+0080 to U+009F, which some terminals obey as controls. */
export function isC1(data: Buffer, at: number): boolean {
  return data[at] === 0xc2 && (data[at + 1] as number) < 0xa0;
}

/** The last byte of a colour sequence. */
export const SGR = 0x6d;

/** The end of the colour sequence at `at`, or 0 if that is anything else. */
export function colourEnd(data: Buffer, at: number): number {
  const end = numericEnd(data, at);
  return end > 0 && data[end - 1] === SGR ? end : 0;
}

/** The end of the short control sequence at `at` that has only numbers, or 0 if that is anything else. */
export function numericEnd(data: Buffer, at: number): number {
  const limit = Math.min(data.length, at + 64);
  if (at + 2 >= limit || data[at + 1] !== 0x5b) return 0;
  for (let next = at + 2; next < limit; next++) {
    const byte = data[next] as number;
    if (byte < 0x30 || byte > 0x3b) return byte >= 0x40 && byte < 0x7f ? next + 1 : 0;
  }
  return 0;
}

/**
 * The scanner's inner loop, which nearly all output takes. Appends text and line ends to the transcript, and steps over
 * colours and over erasures of the empty rest of the line. Returns where it met something else.
 */
export function appendPlainText(data: Buffer, from: number, transcript: Transcript): number {
  const end = data.length;
  transcript.reserve(end - from);
  const out = transcript.bytes;
  let length = transcript.length;
  let lines = 0;
  let at = from;
  while (at < end) {
    const byte = data[at] as number;
    if ((byte >= 0x20 && byte < 0x7f) || byte === 9) {
      out[length++] = byte;
      at++;
    } else if (byte === 10) {
      out[length++] = byte;
      lines++;
      at++;
    } else if (byte === 13) {
      // A terminal inside a terminal, as with ssh, doubles the carriage return.
      const next = at + 2 < end && data[at + 1] === 13 ? at + 2 : at + 1;
      if (next >= end || data[next] !== 10) break;
      at = next;
    } else if (byte === 0x1b) {
      const next = at + 2 < end && data[at + 2] === 0x4b && data[at + 1] === 0x5b ? at + 3 : colourEnd(data, at);
      if (next === 0) break;
      at = next;
    } else {
      const stop = at + utf8Length(data, at);
      if (stop <= at || isC1(data, at)) break;
      while (at < stop) out[length++] = data[at++] as number;
    }
  }
  transcript.length = length;
  transcript.lines += lines;
  return at;
}
