import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { quote, TermcueError } from "../protocol/errors.js";
import { millisecondsOf } from "../tools/duration.js";
import type { Argument, Verb } from "../tools/verb.js";

export const COMMON = {
  json: { type: "boolean", help: "Print the result, or the error, as one line of JSON" },
  space: { type: "string", value: "SPACE", help: "Look names up here, and not in this git worktree or directory" },
  owner: { type: "string", value: "TAG", help: "Keep a reply cursor apart from other callers' (or set TERMCUE_OWNER)" },
  via: {
    type: "strings",
    value: "COMMAND",
    help: "Work on the machine that this reaches, such as 'ssh host' (or set TERMCUE_VIA)",
  },
  help: { type: "boolean", short: "h", help: "Show this help" },
} satisfies Record<string, Argument>;

export type Parsed = Record<string, string | number | boolean | string[] | undefined>;

export const optionName = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
export const valueName = (key: string, { value }: Argument): string => value ?? key.toUpperCase();

/** The arguments that are given by name. `argv` is what follows `--`. */
export function optionsOf({ args, positional }: Verb): [string, Argument][] {
  return Object.entries(args).filter(([key, arg]) => !positional.includes(key) && key !== "argv" && !arg.toolOnly);
}

export function parse(verb: Verb, words: string[]): Parsed {
  if (verb.usage) return { words, help: words[0] === "--help" || words[0] === "-h" };
  const named = [...optionsOf(verb), ...Object.entries<Argument>(COMMON)];
  const options = Object.fromEntries(
    named.map(([key, { type, short }]) => [
      optionName(key),
      {
        type: type === "boolean" ? type : ("string" as const),
        multiple: type === "strings",
        ...(short && { short }),
      },
    ]),
  );
  const { values, tokens } = explained(verb, () =>
    parseArgs({ args: words, options, allowPositionals: true, tokens: true }),
  );
  const parsed: Parsed = Object.fromEntries(
    named.map(([key, arg]) => [key, convert(values[optionName(key)] as string, `--${optionName(key)}`, arg)]),
  );
  if (parsed.help) return parsed;

  const dashes = verb.args.argv ? tokens.find(({ kind }) => kind === "option-terminator")?.index : undefined;
  const given = tokens.flatMap((token) =>
    token.kind === "positional" && token.index < (dashes ?? words.length) ? token.value : [],
  );
  if (dashes !== undefined && dashes + 1 < words.length) parsed.argv = words.slice(dashes + 1);
  for (const key of verb.positional) {
    const arg = verb.args[key] as Argument;
    if (given.length === 0 && arg.required) throw misuse(verb, `${valueName(key, arg)} is missing.`);
    parsed[key] = arg.type === "strings" ? given.splice(0) : convert(given.shift(), valueName(key, arg), arg);
  }
  if (given.length > 0)
    throw misuse(
      verb,
      `There are too many arguments. Quote a text that has spaces${verb.args.argv ? ", or put -- before a program" : ""}.`,
    );
  return parsed;
}

function convert(value: string | undefined, label: string, { type, fromInput }: Argument): Parsed[string] {
  if (fromInput && value === "-") return readInput();
  if (type === "duration" && value !== undefined) return millisecondsOf(value, label);
  if (type !== "integer" || value === undefined) return value;
  if (/^\d+$/.test(value)) return Number(value);
  throw new TermcueError("invalidRequest", `${label} takes a whole number, not ${quote(value)}.`);
}

/** The decoder drops a byte-order mark. */
function readInput(): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(0));
  } catch (error) {
    throw new TermcueError(
      "invalidRequest",
      `Cannot read standard input as UTF-8 text (${(error as Error).message}). Convert it first.`,
    );
  }
}

function explained<T>(verb: Verb, action: () => T): T {
  try {
    return action();
  } catch (error) {
    // What looks like an option to `send` may be a password.
    const cause = (error as Error).message
      .split(/\.\s/)[0]
      ?.replace(verb.args.text ? /^Unknown option.*/s : /^$/, "Unknown option");
    const unknown = (error as NodeJS.ErrnoException).code === "ERR_PARSE_ARGS_UNKNOWN_OPTION";
    const options = [...optionsOf(verb), ...Object.entries(COMMON)].map(([key]) => `--${optionName(key)}`);
    const valid = unknown ? ` The options are ${options.join(", ")}.` : "";
    throw misuse(verb, `${cause}.${valid} Put -- before arguments that start with a dash, or write --option=VALUE.`);
  }
}

function misuse({ name }: Verb, cause: string): TermcueError {
  return new TermcueError("invalidRequest", `${cause} See \`termcue ${name} --help\`.`);
}
