// Finds the echo of one input in the plain log.

export type Range = [from: number, to: number];

export interface Typed {
  /** The offset of the line that the cursor was on. */
  from: number;
  /** The text before the cursor. */
  prompt: string;
  /** The program was waiting, so that text was a prompt and not a part of its output. */
  asked: boolean;
  /** The terminal echoed the input, and not a line editor in the program. */
  byTerminal: boolean;
  pasted: boolean;
  lines: string[];
  /** It held keys that edit or complete, so the line that results cannot be foretold. */
  edited?: boolean;
  /** It was typed ahead, and a line editor will show it again after this prompt. */
  nextPrompt?: string;
  /** The offset by which a shell had drawn all of it. */
  drawnBy?: number;
}

/** Line editors indent, wrap and pad as they like. */
export const squash = (text: string): string => text.replace(/\s+/g, "");

/** `text` is the log from `typed.from` on. A line counts as echo only if it holds nothing else that the program said. */
export function findEcho(typed: Typed, text: string): Range[] {
  const ranges = typed.edited ? editedLine(typed, text) : firstEcho(typed, text);
  const { drawnBy, nextPrompt } = typed;
  if (drawnBy !== undefined) ranges.push(...drawnCommand(typed, text, drawnBy));
  if (nextPrompt !== undefined) ranges.push(...secondEcho(typed, text, nextPrompt));
  return ranges.sort((a, b) => a[0] - b[0]);
}

function* linesOf({ from }: Typed, text: string): Generator<[line: string, range: Range]> {
  let start = from;
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const end = start + Buffer.byteLength(line);
    yield [line, [start, end]];
    start = end;
  }
}

function editedLine(typed: Typed, text: string): Range[] {
  const [first] = linesOf(typed, text);
  return first && typed.asked && squash(typed.prompt) !== "" ? [first[1]] : [];
}

/** zsh and fish break and decorate a long command as they like. What else came meanwhile is a background job's. */
function drawnCommand(typed: Typed, text: string, drawnBy: number): Range[] {
  const whole = squash(typed.prompt + typed.lines.join(""));
  const ranges: Range[] = [];
  for (const [line, range] of linesOf(typed, text)) {
    if (range[1] > drawnBy) break;
    if ((typed.asked || range[0] > typed.from) && whole.includes(squash(line).replace(/[⏎…]|[<>]\.{4}/g, "")))
      ranges.push(range);
  }
  return ranges;
}

function secondEcho(typed: Typed, text: string, prompt: string): Range[] {
  const ranges: Range[] = [];
  for (const [line, range] of linesOf(typed, text)) {
    const wanted = typed.lines[ranges.length];
    if (wanted === undefined) break;
    const [shown, whole] = [squash(line), squash(prompt + wanted)];
    const begun = !line.endsWith("\n") && shown.length > squash(prompt).length && whole.startsWith(shown);
    if (shown === whole || begun) ranges.push(range);
  }
  return ranges;
}

function firstEcho(typed: Typed, text: string): Range[] {
  const ranges: Range[] = [];
  let matched = 0;
  for (const [line, [start, end]] of linesOf(typed, text)) {
    const wanted = typed.lines[matched];
    if (wanted === undefined) return isRedrawn(typed, line) ? [...ranges, [start, end]] : ranges;
    const range = matched === 0 ? matchFirst(typed, line, [start, end]) : matchLater(typed, wanted, line, [start, end]);
    if (range) {
      ranges.push(range);
      matched++;
    } else if (start === typed.from && isUnfinished(typed, line)) ranges.push([start, end]);
    else if (matched === 0 && !typed.byTerminal && !squash(typed.prompt)) break;
  }
  return ranges;
}

/** The prompt's line ended without all of the input, as it does after a password. */
function isUnfinished({ asked, prompt, lines }: Typed, line: string): boolean {
  const [shown, lead] = [squash(line), squash(prompt)];
  return asked && lead !== "" && shown.startsWith(lead) && squash(prompt + lines[0]).startsWith(shown);
}

/**
 * A REPL that lets the terminal echo a key draws its line again below. After other prompts the same line may be
 * output: "Name: Ada" confirms an answer, and "> text" quotes it.
 */
function isRedrawn({ asked, prompt, lines }: Typed, line: string): boolean {
  const once = asked && lines.length === 1 && lines[0] !== "" && /\p{L}.*> $/u.test(prompt);
  return once && line.endsWith("\n") && squash(line) === squash(prompt + lines[0]);
}

function matchFirst(
  { from, prompt, asked, byTerminal, lines }: Typed,
  line: string,
  [start, end]: Range,
): Range | undefined {
  const wanted = lines[0] ?? "";
  const [shown, whole] = [squash(line), squash(prompt + wanted)];
  const finished = line.endsWith("\n");
  const beingTyped = !finished && whole.startsWith(shown) && shown.startsWith(squash(prompt));
  const withSuggestion = !finished && !byTerminal && squash(prompt) !== "" && wanted !== "" && shown.startsWith(whole);
  const afterPrompt = start + Buffer.byteLength(prompt);
  if ((shown === whole || beingTyped || withSuggestion) && (start === from || wanted !== "")) {
    if (asked || !squash(prompt)) return [start, end];
    return line.startsWith(prompt) ? [afterPrompt, finished ? end - 1 : end] : undefined;
  }
  if (!byTerminal || start !== from || !line.startsWith(prompt + wanted)) return undefined;
  return [asked ? start : afterPrompt, afterPrompt + Buffer.byteLength(wanted)];
}

function matchLater(typed: Typed, wanted: string, line: string, range: Range): Range | undefined {
  const [shown, rest, prompt] = [squash(line), squash(wanted), squash(typed.prompt)];
  if (!line.endsWith("\n")) {
    const lead = /^\S*\s/.exec(line)?.[0] ?? "";
    const partly = (text: string): boolean => text !== "" && rest.startsWith(text);
    return partly(shown) || (isPrompt(squash(lead), prompt) && partly(squash(line.slice(lead.length))))
      ? range
      : undefined;
  }
  if (!shown.endsWith(rest)) return undefined;
  const lead = shown.slice(0, shown.length - rest.length);
  return (lead ? isPrompt(lead, prompt) : typed.byTerminal || typed.pasted || !prompt) ? range : undefined;
}

/** The first prompt again, perhaps with another number or last sign; or the signs of a continuation prompt. */
function isPrompt(lead: string, first: string): boolean {
  const letters = (text: string): string => text.replace(/\P{L}/gu, "");
  if (!first || !/[^\p{L}\p{N}]$/u.test(lead)) return false;
  return /^[^\p{L}\p{N}]{1,8}$/u.test(lead) || (letters(lead) !== "" && letters(lead) === letters(first));
}
