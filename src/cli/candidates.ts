// The candidates for tab completion, whatever the shell.
import { Client } from "../client/client.js";
import { oneLine } from "../tools/text/plain.js";
import type { Verb } from "../tools/verb.js";
import { offeredOptions } from "./help.js";
import { optionName } from "./parse.js";

const SHELLS = ["bash", "zsh", "fish"];

type Candidate = [word: string, help?: string];

/** What may stand as the last of `words`, which is still being typed. Nothing, if that is a file's name. */
export async function candidatesFor(verbs: Verb[], words: string[]): Promise<Candidate[] | undefined> {
  const [name, ...before] = words.slice(0, -1);
  if (name === undefined || name === "help") return verbs.map(({ name, summary }) => [name, summary]);
  const verb = verbs.find((each) => each.name === name);
  if (!verb || before.includes("--")) return undefined;
  if (verb.usage) return candidatesInGrammar(verb.usage(), before[0]);

  const named = offeredOptions(verb);
  const valued = (word?: string): string | undefined =>
    named.find(
      ([key, { type, short }]) => (word === `--${optionName(key)}` || word === `-${short}`) && type !== "boolean",
    )?.[0];
  const option = valued(before.at(-1));
  if (!option && words.at(-1)?.startsWith("-")) return named.map(([key, { help }]) => [`--${optionName(key)}`, help]);

  const position = before.filter((word, index) => !word.startsWith("-") && !valued(before[index - 1])).length;
  const key =
    option ?? verb.positional[position] ?? verb.positional.find((each) => verb.args[each]?.type === "strings") ?? "";
  if (option ? key === "in" : /^names?$/.test(key)) return terminalNames(before);
  if (key === "shell") return SHELLS.map((shell) => [shell]);
  return /^(COMMAND|FILE|DIR)$/.test(verb.args[key]?.value ?? key.toUpperCase()) ? undefined : [];
}

/** Each line of such a usage is `termcue VERB OPERATION FLAGS`. */
function candidatesInGrammar(usage: string, operation: string | undefined): Candidate[] {
  const lines = usage.split("\n").map((line) => line.split(" ").slice(2));
  if (operation === undefined) return lines.map(([first = ""]) => [first]);
  const flags = lines.find(([first]) => first === operation)?.join(" ");
  return (flags?.match(/--[\w-]+/g) ?? []).map((flag) => [flag]);
}

async function terminalNames(before: string[]): Promise<Candidate[]> {
  const given = (option: string): string | undefined =>
    before.findLast((_, index) => before[index - 1] === option) ??
    before.findLast((word) => word.startsWith(`${option}=`))?.slice(option.length + 1);
  // Reaching another machine could ask for a password in the middle of the line.
  if (given("--via") ?? process.env.TERMCUE_VIA) return [];
  const client = new Client({ owner: "cli", durable: true, passive: true, space: given("--space") });
  // Tab is no place for an error, such as that termcue is not running.
  const terminals = await client.call("list", {}).catch(() => []);
  return terminals.map(({ name, command }) => [name, oneLine(command, 60)]);
}
