// The lines of a command's output that its reader needs, in order and unaltered. docs/output.md gives the rules.
import { BlockReader, type Source } from "./blocks.js";
import { readLines } from "./lines.js";
import { type Digest, render } from "./render.js";
import { withoutRoutine } from "./routine.js";
import { selectLines } from "./select.js";
import { Statistics } from "./statistics.js";

export interface DigestOptions {
  /** The log's number for the output's first line. */
  firstLine: number;
  maxChars: number;
  /** Nothing while the command runs. */
  succeeded: boolean | undefined;
  /** All of it would fit, so only routine lines go. */
  fits: boolean;
}

export async function digestOf(
  source: Source,
  { firstLine, maxChars, succeeded, fits }: DigestOptions,
): Promise<Digest> {
  const reader = new BlockReader(source);
  const statistics = await Statistics.of(reader);
  const shown = fits
    ? withoutRoutine(await readLines(reader, statistics, [...Array(statistics.lines).keys()], true), succeeded === true)
    : await selectLines(reader, statistics, succeeded === false, maxChars);
  return render(shown, statistics.lines, firstLine);
}

/** How many lines are warnings or worse. */
export async function countTrouble(source: Source): Promise<number> {
  return (await Statistics.of(new BlockReader(source))).troubleLines;
}

/** The part of a source from one line up to another, counted from 0. */
export async function linesOf(source: Source, first: number, end: number): Promise<Source> {
  const reader = new BlockReader(source);
  let [offset, line] = [0, 0];
  const offsetOf = async (wanted: number): Promise<number> => {
    while (offset < source.bytes && line < wanted && wanted !== Number.POSITIVE_INFINITY) {
      const { data, next } = await reader.read(offset);
      let at = 0;
      for (; line < wanted && at < data.length; line++) at = data.indexOf(10, at) + 1;
      offset = at < data.length ? offset + at : next;
    }
    return line < wanted ? source.bytes : Math.min(offset, source.bytes);
  };
  const start = await offsetOf(first);
  return { bytes: (await offsetOf(end)) - start, read: (into, at) => source.read(into, start + at) };
}
