import { table } from "../tools/text/plain.js";
import type { Argument, Verb } from "../tools/verb.js";
import { COMMON, optionName, optionsOf, valueName } from "./parse.js";

const indent = (text: string): string => text.replace(/^/gm, "  ");

export function overview(verbs: Verb[]): string {
  return `termcue: terminals whose every call returns when the program wants input, finishes or starts serving.

Usage: termcue VERB [options]

${indent(table(verbs.map(({ name, summary }) => [name, summary])))}

Examples:
  termcue run 'npm init'           returns at its first question
  termcue open py python3          a terminal that lasts
  termcue send py '6*7'            prints 42
  termcue open dev 'npm run dev'   returns when it listens, with the port

The exit status is the command's own when it has finished; 124 after a timeout, and from run while the command has
not finished; 1 when a condition was not met; 125 when termcue itself failed; otherwise 0.

For a verb's options: termcue VERB --help`;
}

function usageOf({ name, args, positional }: Verb): string {
  const words = positional.map((key) => {
    const arg = args[key] as Argument;
    const word =
      valueName(key, arg) + (arg.type === "strings" ? "..." : "") + (key === "command" ? " | -- PROGRAM [ARG...]" : "");
    return arg.required ? word : `[${word}]`;
  });
  if (args.argv && !args.command) words.push("-- COMMAND...");
  return ["termcue", name, "[options]", ...words].join(" ");
}

/** The options that a person can use with it. */
export function offeredOptions(verb: Verb): [string, Argument][] {
  const staysHere = verb.machines === "own" || verb.machines === "refuses";
  const common = Object.entries<Argument>(COMMON).filter(([key]) => key !== "via" || !staysHere);
  return [...optionsOf(verb), ...common];
}

export function helpFor(verb: Verb): string {
  const options = offeredOptions(verb).map(([key, arg]) => [
    `${arg.short && key !== "help" ? `-${arg.short}, ` : ""}--${optionName(key)}${arg.type === "boolean" ? "" : ` ${valueName(key, arg)}`}`,
    arg.help,
  ]);
  return [
    `Usage: ${verb.usage?.().replaceAll("\n", "\n       ") ?? usageOf(verb)}`,
    `${verb.summary}.${verb.details ? `\n${verb.details.replace(/(.{1,110})(?: |$)/g, "$1\n").trimEnd()}` : ""}`,
    ...(verb.usage ? [] : [`Options:\n${indent(table(options))}`]),
    `Examples:\n${indent(verb.examples.join("\n"))}`,
  ].join("\n\n");
}
