import type { LineRange } from "../protocol/types.js";
import type { Line } from "./lines.js";

/** A line that the digest gives. */
export interface Shown {
  index: number;
  text: string;
  shortened?: boolean;
  /** The block that ends here has a message of which the output holds this many. */
  alike?: number;
}

export interface Digest {
  text: string;
  /** The lines of the log that it leaves out or shortens, in order. */
  gaps: LineRange[];
}

/** The most that a gap's mark takes, without a count. */
export const GAP_CHARS = "[… lines 123456789-123456789]\n".length;

/** Of a longer line, keeps the start and the end, and says what lies between. */
export function show({ index, text, cutBytes }: Line, width = Number.POSITIVE_INFINITY): Shown {
  // The mark would cost more than it saves.
  if (text.length <= width + 40 && cutBytes === 0) return { index, text };
  const head = text.slice(0, cutBytes > 0 ? width : width * 0.8).replace(/[\ud800-\udbff]$/, "");
  const tail = cutBytes > 0 ? "" : text.slice(text.length - width * 0.2).replace(/^[\udc00-\udfff]/, "");
  const missing = Buffer.byteLength(text) + cutBytes - Buffer.byteLength(head + tail);
  return { index, text: `${head}[… ${missing} bytes …]${tail}`, shortened: true };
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
    if (each?.shortened) gaps.push({ from: to + 1, to: to + 1 });
    previous = each;
  }
  return { text: parts.join("\n"), gaps };
}
