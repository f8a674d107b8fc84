import { quote, TermcueError } from "../../protocol/errors.js";
import { CHARS_PER_TOKEN, DEFAULTS } from "../../protocol/limits.js";
import type { LogLine, LogLines, LogText } from "../../protocol/types.js";
import { MAX_TOKENS, NAME } from "../arguments.js";
import { gapsFact } from "../text/gaps.js";
import { count, lines, maskedFact, note, oneLine } from "../text/plain.js";
import { type Context, defineVerb, type Phrasing, type Result, type Values } from "../verb.js";
import { statusText } from "./history.js";

const args = {
  ...NAME,
  grep: { type: "string", value: "RE", help: "Only lines that match this JavaScript regular expression" },
  ignoreCase: { type: "boolean", short: "i", help: "Match without regard to case" },
  context: { type: "integer", short: "C", value: "N", help: "Also show this many lines before and after each match" },
  lines: { type: "string", value: "A:B", help: "Only these lines, counted from 1; either end may be left out" },
  tail: { type: "integer", value: "N", help: "Only the last N lines, or matches" },
  command: { type: "integer", value: "N", help: "Only the output of this command of a shell, as history numbers it" },
  digest: { type: "boolean", help: "Only the lines that show trouble or stand out" },
  previous: { type: "boolean", help: "Read the run that had this name before" },
  ...MAX_TOKENS,
} as const;

type Given = Values<typeof args>;

export const read = defineVerb({
  name: "read",
  summary: "Show what is new in a terminal's log, or search all of it",
  details:
    "It also reads a terminal that was killed. With a filter it reads the whole log, and what is new stays new. " +
    "--grep also searches a full-screen program's screen.",
  args,
  positional: ["name"],
  examples: [
    "termcue read dev",
    "termcue read build --grep 'error|warning' -i -C 3",
    "termcue read build --lines 200:260",
    "termcue read dev --tail 20",
    "termcue read sh --command 3 --digest",
  ],
  tool: {
    description: "Search a terminal's whole log, or with no filter give what is new in it.",
    effect: "looks",
    offers: {
      name: "",
      grep: "Regular expression",
      ignoreCase: "",
      context: "",
      lines: "Such as 200:260",
      tail: "",
      command: "Its number in a shell",
      digest: "Only trouble and odd lines",
      previous: "",
      maxTokens: "",
    },
  },
  async run(values, given) {
    const context = values.previous ? forPrevious(given) : given;
    const { name, grep, tail, command, digest, maxTokens = DEFAULTS.maxTokens } = values;
    const { client, options, json } = context;
    const terminal = { name, previous: values.previous };
    if (grep === undefined && (values.ignoreCase || values.context !== undefined))
      throw new TermcueError("invalidRequest", "Ignoring case and showing context need a pattern. Give grep too.");
    if (digest && (grep !== undefined || tail !== undefined))
      throw new TermcueError("invalidRequest", "A digest chooses its own lines. Leave out grep and tail.");
    if (digest) {
      const found = await client.call("digest", { terminal, command, ...rangeOf(values.lines), maxTokens }, options);
      return shown(name, found, context, !found.output && "no such lines");
    }
    if (grep !== undefined || values.lines !== undefined || tail !== undefined) return search(values, context);
    const reading = { terminal, maxTokens, countTrouble: !json };
    if (command === undefined) {
      const { more: _, ...found } = await client.call("read", reading, options);
      return shown(name, found, context, !found.output.replace(/\n$/, "") && "nothing new");
    }
    const found = await client.call("readCommand", { ...reading, command }, options);
    return shown(name, found, context, `command ${command}, "${oneLine(found.command, 60)}": ${statusText(found)}`);
  },
});

/** The calls that the text names must read the same run. */
function forPrevious(context: Context): Context {
  const phrase: Phrasing = (verb, name, rest) =>
    context.phrase(verb, name, typeof rest === "object" ? { ...rest, previous: true } : rest);
  return { ...context, phrase };
}

function shown(name: string, found: LogText, { phrase }: Context, lead: string | false): Result {
  const last = note(lead, maskedFact(found.masked), gapsFact(name, found, phrase));
  return { data: { name, ...found }, text: lines(found.output.replace(/\n$/, ""), last) };
}

async function search(values: Given, { client, options, phrase }: Context): Promise<Result> {
  const { name, grep, ignoreCase, context, tail, command, maxTokens } = values;
  const pattern = grep === undefined ? undefined : { source: grep, flags: ignoreCase ? "i" : "" };
  const query = {
    terminal: { name, previous: values.previous },
    pattern,
    ...rangeOf(values.lines),
    context,
    tail,
    command,
    maxTokens,
  };
  const found = await client.call("search", query, options);
  const output = lines(numbered(found.lines, "", context), numbered(found.screenRows ?? [], "screen row ", context));
  const long = found.lines.find(({ fullLength }) => fullLength);
  const whole = long && {
    lines: `${long.number}:${long.number}`,
    maxTokens: Math.ceil((long.fullLength ?? 0) / CHARS_PER_TOKEN),
  };
  const last = note(
    !output && "no such lines",
    maskedFact(found.masked),
    long && `all of line ${long.number}: ${phrase("read", name, whole)}`,
    found.more > 0 &&
      `${count(found.more, `${tail === undefined ? "more" : "earlier"} line`)} did not fit: ${phrase("read", name, nextPage(values, found))}`,
  );
  return { data: { name, output, ...found }, text: lines(output, last) };
}

/** As grep prints them: a colon after a match's number, a dash after a neighbour's, and two dashes between groups. */
function numbered(found: LogLine[], prefix: string, context = 0): string {
  const rows = found.map(({ number, text, context: near }, index) => {
    const apart = context > 0 && index > 0 && found[index - 1]?.number !== number - 1;
    return `${apart ? "--\n" : ""}${prefix}${number}${near ? "-" : ":"}${text}`;
  });
  return rows.join("\n");
}

function nextPage(values: Given, found: LogLines): Omit<Given, "name" | "digest" | "previous"> {
  const { grep, ignoreCase, context, tail, command, maxTokens } = values;
  const { from = "", to = "" } = rangeOf(values.lines);
  const numbers = found.lines.filter((line) => !line.context).map(({ number }) => number);
  const range = tail === undefined ? `${(numbers.at(-1) ?? 0) + 1}:${to}` : `${from}:${(numbers[0] ?? 2) - 1}`;
  return { grep, ignoreCase, context, lines: range, tail: tail && found.more, command, maxTokens };
}

function rangeOf(range = ":"): { from?: number; to?: number } {
  const [whole, first, colon, last] = /^([1-9]\d*)?(:)?([1-9]\d*)?$/.exec(range) ?? [];
  const [from, to] = [first, colon ? last : first].map((number) => (number ? Number(number) : undefined));
  if (whole && (from ?? 1) <= (to ?? Number.POSITIVE_INFINITY)) return { from, to };
  throw new TermcueError(
    "invalidRequest",
    `${quote(range)} is not a range of lines. Write it like 200:260, counting from 1.`,
  );
}
