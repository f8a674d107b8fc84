import { quote, TermcueError } from "../../protocol/errors.js";
import { DEFAULTS } from "../../protocol/limits.js";
import { MAX_TOKENS, NAME } from "../arguments.js";
import { count, lines, logPlace, maskedFact, note, oneLine } from "../text/plain.js";
import { defineVerb } from "../verb.js";
import { statusText } from "./history.js";

export const read = defineVerb({
  name: "read",
  summary: "Show what is new in a terminal's log, or search all of it",
  details:
    "With --grep or --lines it shows numbered lines of the whole log, and with --command one command's output. What is new then stays new.",
  args: {
    ...NAME,
    grep: { type: "string", value: "RE", help: "Only lines that match this JavaScript regular expression" },
    lines: { type: "string", value: "A:B", help: "Only these lines, counted from 1; either end may be left out" },
    command: { type: "integer", value: "N", help: "Only the output of this command of a shell, as history numbers it" },
    ...MAX_TOKENS,
  },
  positional: ["name"],
  examples: [
    "termcue read dev",
    "termcue read build --grep 'error|warning'",
    "termcue read build --lines 200:260",
    "termcue read sh --command 3",
  ],
  tool: {
    description: "Search a terminal's whole log, or with no filter give what is new in it.",
    effect: "looks",
    offers: { name: "", grep: "Regular expression", lines: "Such as 200:260", command: "Its number in a shell" },
  },
  async run({ name, grep, lines: range, command, maxTokens = DEFAULTS.maxTokens }, { client, options }) {
    const terminal = { name };
    const searches = grep !== undefined || range !== undefined;
    if (!searches && command !== undefined) {
      const found = await client.call("readCommand", { terminal, command, maxTokens }, options);
      const facts = [
        `command ${command}, "${oneLine(found.command, 60)}": ${statusText(found)}`,
        found.omitted && `the omitted part is in ${logPlace(found.log, client.via)}`,
        maskedFact(found.masked),
      ];
      return { data: { name, ...found }, text: lines(found.output, note(...facts)) };
    }
    if (!searches) {
      const { output, omitted, masked, log } = await client.call("read", { terminal, maxTokens }, options);
      const text = lines(
        output.replace(/\n$/, ""),
        note(omitted && `the omitted part is in ${logPlace(log, client.via)}`, maskedFact(masked)),
      );
      return { data: { name, output, omitted, masked, log }, text: text || "[nothing new]" };
    }
    const pattern = grep === undefined ? undefined : { source: grep, flags: "" };
    const found = await client.call("search", { terminal, pattern, ...rangeOf(range), command, maxTokens }, options);
    const output = found.lines.map(({ number, text }) => `${number}:${text}`).join("\n");
    const next = (found.lines.at(-1)?.number ?? 0) + 1;
    const text = lines(
      output,
      note(
        found.lines.length === 0 && "no such lines",
        found.more > 0 && `${count(found.more, "more line")} did not fit; go on with lines ${next}:`,
        maskedFact(found.masked),
      ),
    );
    return { data: { name, output, ...found }, text };
  },
});

function rangeOf(range = ":"): { from?: number; to?: number } {
  const [whole, first, colon, last] = /^([1-9]\d*)?(:)?([1-9]\d*)?$/.exec(range) ?? [];
  const [from, to] = [first, colon ? last : first].map((number) => (number ? Number(number) : undefined));
  if (whole && (from ?? 1) <= (to ?? Number.POSITIVE_INFINITY)) return { from, to };
  throw new TermcueError(
    "invalidRequest",
    `${quote(range)} is not a range of lines. Write it like 200:260, counting from 1.`,
  );
}
