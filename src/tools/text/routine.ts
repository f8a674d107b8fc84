// Puts a count for the lines that only say that all is going as usual.
import { purposeOf } from "./purpose.js";

/** A note costs about as much as one or two short lines. */
const FEWEST_LINES = 3;
/** A shorter list may be read through, for the versions that were chosen. */
const FEWEST_NAMES = 20;
const NAMES_KEPT = 3;

const ALARM =
  /warn|err(or|\b)|fail|fatal|deprecat|obsolete|vulnerab|conflict|denied|invalid|missing|\b(not?|cannot|unable)\b|n't|skip|todo|pending|ignor|retr[iy]|remov|delet|uninstall|downgrad|overwrit|replac|fall(s|ing)? ?back/i;
/** Such as "Compiling x", "[ 12%] Building x" or "(3/9) Fetching x". */
const ACTIVITY = /^\s*(?:[[(][\d\s/%]+[\])] )?(\p{L}{3,}ing) /u;
/** What follows a colon, an arrow or an ellipsis is a finding. */
const FINDING = /: | [-=]> |→|(\.\.\.|…) ?\w/;
const BAR = /^\s*[━█]{10}/;
const PASS = /^\s*([✓✔√]|PASS|ok \d+)\s|^ok +\t|\s\.\.\. ok$/;
/** Tests are often named after errors, so a pass has fewer words of alarm. */
const RESERVATION = /skip|todo|pending|flak|retr[iy]|warn|\d fail|expected fail/i;
/** Of a JavaScript stack. A last frame that opens the error's fields is more than a frame. */
const LIBRARY_FRAME = /^(?=.*[\d)]$)\s+at(?= ).*(\/node_modules\/|[( ]node:|\(index \d)/;
/** An item before a comma, or a name with a version or an ending. */
const NAME = /^[@\p{L}][\w@./+-]*,$|^[@\p{L}][\w/+-]*[.@][\w@./+-]+$/u;

interface Kind {
  noun: string;
  is(line: string): boolean;
  /** How many lines stay at the start and at the end of a run. */
  keep: [number, number];
}

export function withoutRoutine(lines: string[], command: string, succeeded: boolean): string[] {
  const purpose = purposeOf(command);
  if (purpose === "data") return lines;
  // The first frame says who threw.
  const kinds: Kind[] = [{ noun: "library frames", is: (line) => LIBRARY_FRAME.test(line), keep: [1, 0] }];
  // The last may be the heading of what a test printed.
  if (purpose === "tests")
    kinds.push({ noun: "passing lines", is: (line) => PASS.test(line) && !RESERVATION.test(line), keep: [0, 1] });
  // The step that failed or hangs is among the last.
  if (purpose === "build") kinds.push({ noun: "progress lines", is: progressIn(lines), keep: [1, succeeded ? 1 : 3] });
  const kept = kinds.reduce(foldRuns, lines);
  return purpose === "build" && succeeded ? kept.map((line) => shortenList(line, command)) : kept;
}

/** An activity that is named only once or twice is news. */
function progressIn(lines: string[]): Kind["is"] {
  const times = new Map<string | undefined, number>();
  const activityOf = (line: string): string | undefined => ACTIVITY.exec(line)?.[1];
  for (const activity of lines.map(activityOf)) if (activity) times.set(activity, (times.get(activity) ?? 0) + 1);
  return (line) =>
    (BAR.test(line) || (times.get(activityOf(line)) ?? 0) >= FEWEST_LINES) && !ALARM.test(line) && !FINDING.test(line);
}

function foldRuns(lines: string[], { noun, is, keep: [first, last] }: Kind): string[] {
  const kept: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (end < lines.length && is(lines[end] as string)) end++;
    const hidden = end - start - first - last;
    if (hidden >= FEWEST_LINES)
      kept.push(...lines.slice(start, start + first), `[… ${hidden} ${noun}]`, ...lines.slice(end - last, end));
    else {
      end = Math.max(end, start + 1);
      kept.push(...lines.slice(start, end));
    }
  }
  return kept;
}

/** A line that is a few words and then only names keeps the first, the last and those that the command gives. */
function shortenList(line: string, command: string): string {
  const words = line.split(" ");
  const start = words.findLastIndex((word, at) => at < words.length - 1 && !NAME.test(word)) + 1;
  if (words.length - start < FEWEST_NAMES || ALARM.test(words.slice(0, start).join(" "))) return line;
  const given = new Set(command.split(/[\s"']+/).map(withoutVersion));
  const middle = words.slice(start + NAMES_KEPT, -1);
  const asked = middle.filter((name) => given.has(withoutVersion(name)));
  if (asked.length === middle.length) return line;
  const note = `[… ${middle.length - asked.length} more]`;
  return [...words.slice(0, start + NAMES_KEPT), ...asked, note, words.at(-1)].join(" ");
}

const withoutVersion = (name: string): string => name.toLowerCase().replace(/([-@]\d|[,=<>~[]).*/, "");
