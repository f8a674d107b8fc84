// Leaves the routine lines out of a build, an install or a test run whose output fits its budget.
import { continues, isBlank, isCommon, type Line } from "./lines.js";
import { type Shown, show } from "./render.js";
import { isPass, SEVERITY } from "./trouble.js";

/** A gap's mark costs about as much as one or two short lines. */
const FEWEST_LINES = 3;
/** Without success, the step that failed or hangs is among the last of a run, and the cause among the last of all. */
const KEPT_WITHOUT_SUCCESS = { ofRun: 3, ofAll: 12 };
/** How many lines may belong to a warning. */
const WARNING_LINES = 8;
/** This many like warnings are given as the first and a count. */
const FEWEST_BLOCKS = 4;
/** After success, a longer line that is no trouble is a list of what was done. */
const LIST_CHARS = 160;

export function withoutRoutine(lines: Line[], succeeded: boolean): Shown[] {
  const routine = findRoutine(lines);
  if (!succeeded) routine.fill(false, -KEPT_WITHOUT_SUCCESS.ofAll);
  const hidden = lines.map(() => false);
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (routine[end]) end++;
    // A test that passed is not the step that failed, though the last may head what the next one printed.
    const passes = lines.slice(start, end).every((line) => isBlank(line) || isPass(line.body));
    const [first, last] = passes ? [0, 1] : [1, succeeded ? 1 : KEPT_WITHOUT_SUCCESS.ofRun];
    if (end - start - first - last >= FEWEST_LINES) hidden.fill(true, start + first, end - last);
  }
  const counts = hideRepeatedWarnings(lines, routine, hidden);
  const shown: Shown[] = [];
  for (const line of lines) {
    const isList = succeeded && line.severity === SEVERITY.none;
    const last = shown.at(-1);
    if (!hidden[line.index]) shown.push(show(line, isList ? LIST_CHARS : undefined));
    else if (last) last.alike ??= counts.get(line.index);
  }
  return shown;
}

/** A common line with no sign of trouble, which is no part of a stack, a diff or another report of trouble. */
function findRoutine(lines: Line[]): boolean[] {
  const routineWords = new Set<number>();
  let reportLines = 0;
  let previous = false;
  return lines.map((line) => {
    if (isBlank(line)) return previous;
    const resumes = isCommon(line) && (isPass(line.body) || !continues(line) || routineWords.has(line.firstWord));
    reportLines = resumes && line.severity < SEVERITY.warning ? 0 : reportLines - 1;
    if (line.severity >= SEVERITY.problem) reportLines = Number.POSITIVE_INFINITY;
    else if (line.severity === SEVERITY.warning) reportLines = Math.max(reportLines, WARNING_LINES);
    previous = isCommon(line) && line.severity === SEVERITY.none && reportLines <= 0;
    if (previous) routineWords.add(line.firstWord);
    return previous;
  });
}

/** Hides all but the first of each warning that has lines of its own. Returns the counts, by the first line hidden. */
function hideRepeatedWarnings(lines: Line[], routine: boolean[], hidden: boolean[]): Map<number, number> {
  const counts = new Map<number, number>();
  const counted = new Set<unknown>();
  for (const head of lines) {
    const message = head.shape?.message;
    if (head.severity !== SEVERITY.warning || !message || message.count < FEWEST_BLOCKS) continue;
    if (head.index === message.first) continue;
    const first = lines.slice(Math.max(0, message.first - 1), message.first + WARNING_LINES);
    // Quoted source may say anything. Any other line must have its like in the block that is shown.
    const repeats = (line: Line | undefined): line is Line =>
      line !== undefined &&
      line.shape?.message !== message &&
      line.severity < SEVERITY.error &&
      (isBlank(line) ||
        (continues(line) && !routine[line.index]) ||
        (line.severity < SEVERITY.warning && first.some(({ outline }) => outline === line.outline) && isCommon(line)));
    let end = head.index + 1;
    while (end < head.index + WARNING_LINES && repeats(lines[end])) end++;
    if (!lines.slice(head.index + 1, end).some(continues)) continue;
    const before = lines[head.index - 1];
    const start =
      before && before.outline === first[0]?.outline && isCommon(before) && repeats(before) && !continues(before)
        ? before.index
        : head.index;
    hidden.fill(true, start, end);
    if (!counted.has(message)) counts.set(start, message.count);
    counted.add(message);
  }
  return counts;
}
