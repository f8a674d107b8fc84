import type { LineRange } from "../protocol/types.js";
import type { Line } from "./lines.js";

/** A line that the digest gives. */
export interface Shown {
  index: number;
  text: string;
  /** The block that ends here has a message of which the output holds this many. */
  alike?: number;
}

export interface Digest {
  text: string;
  /** The lines of the log that it leaves out, in order. */
  gaps: LineRange[];
  /** The lines of the log that it gives only in part. */
  shortened: number[];
}

/** The most that a gap's mark takes, without a count. */
export const GAP_CHARS = "[… lines 123456789-123456789]\n".length;

/** Keeps the start and the end of a long line, and says what lies between. */
export function shorten({ text, cutBytes }: Line, width: number): string {
  // The mark would cost more than it saves.
  if (text.length <= width + 40 && cutBytes === 0) return text;
  const head = text.slice(0, cutBytes > 0 ? width : width * 0.8).replace(/[\ud800-\udbff]$/, "");
  const tail = cutBytes > 0 ? "" : text.slice(text.length - width * 0.2).replace(/^[\udc00-\udfff]/, "");
  return `${head}[… ${Buffer.byteLength(text) + cutBytes - Buffer.byteLength(head + tail)} bytes …]${tail}`;
}

/** `firstLine` is the log's number for the output's first line. */
export function render(shown: Shown[], lineCount: number, firstLine: number): Digest {
  const parts: string[] = [];
  const gaps: LineRange[] = [];
  let previous: Shown | undefined;
  for (const each of [...shown, undefined]) {
    const [from, to] = [firstLine + (previous?.index ?? -1) + 1, firstLine + (each?.index ?? lineCount) - 1];
    if (to >= from) {
      gaps.push({ from, to });
      const alike = previous?.alike ? `; ${previous.alike} like the above in all` : "";
      parts.push(`[… ${from === to ? `line ${from}` : `lines ${from}-${to}`}${alike}]`);
    }
    if (each) parts.push(each.text);
    previous = each;
  }
  const shortened = shown.filter(({ text }) => /\[… \d+ bytes …\]/.test(text)).map(({ index }) => firstLine + index);
  return { text: parts.join("\n"), gaps, shortened };
}
