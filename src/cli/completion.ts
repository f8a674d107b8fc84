// Tab completion. A shell's script only hands the line back to this verb, so it never falls behind the table of verbs.
import { Client } from "../client/client.js";
import { quote, TermcueError } from "../protocol/errors.js";
import { oneLine } from "../tools/text/plain.js";
import { defineVerb, type Verb } from "../tools/verb.js";
import { offeredOptions } from "./help.js";
import { optionName } from "./parse.js";

/** The exit status that tells a script to let the shell complete a file's name. */
const FILES = 1;

const SCRIPTS: Record<string, string> = {
  // No compgen -W, which would expand a name, and no mapfile, which the bash of macOS lacks.
  bash: `_termcue() {
  local offers offer
  offers=$(command termcue completion bash -- "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null) && compopt +o default 2>/dev/null
  COMPREPLY=()
  while IFS= read -r offer; do [[ -z $offer ]] || COMPREPLY+=("$offer"); done <<<"$offers"
}
complete -o default -F _termcue termcue`,
  zsh: `_termcue() {
  local offers
  offers=$(command termcue completion zsh -- "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null) || { _files; return }
  local -a lines=(\${(f)offers})
  local -a values=("\${(@)lines%%$'\\t'*}") shown=("\${(@)lines/$'\\t'/  -- }")
  compadd -l -d shown -a values
}
compdef _termcue termcue`,
  fish: `function __termcue
  set -l before (commandline -opc)
  set -l word (commandline -ct)
  command termcue completion fish -- $before[2..] "$word" 2>/dev/null
  or __fish_complete_path "$word"
end
complete -c termcue -f -a '(__termcue)'`,
};

type Offer = [word: string, help?: string];

export function withCompletion(others: Verb[]): Verb[] {
  const completion = defineVerb({
    name: "completion",
    summary: "Print the script that makes Tab complete verbs, options and terminals' names",
    details: "SHELL is bash, zsh or fish. Put its example in that shell's start-up file; for zsh, after compinit.",
    args: {
      shell: { type: "string", required: true, help: "bash, zsh or fish" },
      argv: { type: "strings", help: "What is typed so far, from the script" },
    },
    positional: ["shell"],
    examples: [
      'eval "$(termcue completion bash)"',
      "source <(termcue completion zsh)",
      "termcue completion fish | source",
    ],
    machines: "own",
    async run({ shell, argv }) {
      if (!Object.hasOwn(SCRIPTS, shell))
        throw new TermcueError("invalidRequest", `There is no completion for ${quote(shell)}. Use bash, zsh or fish.`);
      if (!argv) return { data: undefined, text: SCRIPTS[shell] as string };
      const lines =
        shell === "bash"
          ? await forBash(verbs, argv)
          : (await offersFor(verbs, argv))?.map((offer) => offer.join("\t"));
      return { data: undefined, text: lines?.join("\n") ?? "", status: lines ? 0 : FILES };
    },
  });
  const verbs: Verb[] = [...others, completion];
  return verbs;
}

/** What may stand as the last of `words`, which is still being typed. Nothing, if that is a file's name. */
async function offersFor(verbs: Verb[], words: string[]): Promise<Offer[] | undefined> {
  const [name, ...before] = words.slice(0, -1);
  if (name === undefined || name === "help") return verbs.map(({ name, summary }) => [name, summary]);
  const verb = verbs.find((each) => each.name === name);
  if (!verb || before.includes("--")) return undefined;
  if (verb.usage) return offersInGrammar(verb.usage(), before[0]);

  const named = offeredOptions(verb);
  const valued = (word?: string): string | undefined =>
    named.find(([key, { type }]) => word === `--${optionName(key)}` && type !== "boolean")?.[0];
  const option = valued(before.at(-1));
  if (!option && words.at(-1)?.startsWith("-")) return named.map(([key, { help }]) => [`--${optionName(key)}`, help]);

  const position = before.filter((word, index) => !word.startsWith("-") && !valued(before[index - 1])).length;
  const key = option ?? verb.positional[position] ?? "";
  if (option ? key === "in" : key === "name") return terminalNames(before);
  if (key === "shell") return Object.keys(SCRIPTS).map((shell) => [shell]);
  return /^(COMMAND|FILE|DIR)$/.test(verb.args[key]?.value ?? key.toUpperCase()) ? undefined : [];
}

/** Each line of such a usage is `termcue VERB OPERATION FLAGS`. */
function offersInGrammar(usage: string, operation: string | undefined): Offer[] {
  const lines = usage.split("\n").map((line) => line.split(" ").slice(2));
  if (operation === undefined) return lines.map(([first = ""]) => [first]);
  const flags = lines.find(([first]) => first === operation)?.join(" ");
  return (flags?.match(/--[\w-]+/g) ?? []).map((flag) => [flag]);
}

async function terminalNames(before: string[]): Promise<Offer[]> {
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

/** A quoted part, which may still be open, or an escaped character. */
const QUOTED = /'([^']*)('?)|"((?:\\.|[^"\\])*)("?)|\\(.?)/gs;

const unquote = (word: string): string =>
  word.replace(
    QUOTED,
    (_, single, _a, double, _b, escaped) => single ?? escaped ?? double.replace(/\\([$`"\\])/g, "$1"),
  );

/**
 * Unlike zsh and fish, bash neither unquotes the line, nor matches and quotes what it inserts. It replaces only `tail`:
 * the part of the last word after an open quote, or after a character such as a colon.
 */
async function forBash(verbs: Verb[], [line = "", tail = ""]: string[]): Promise<string[] | undefined> {
  const words: string[] = line.match(new RegExp(`(?:${QUOTED.source}|\\S)+`, "gs")) ?? [];
  if (!line.endsWith(words.at(-1) ?? "")) words.push("");
  const last = words.at(-1) ?? "";
  const head = last.slice(0, last.length - tail.length);
  const quoted = [...head.matchAll(QUOTED)].at(-1);
  const escaped = (text: string): string => {
    if (quoted?.[2] === "") return text.replaceAll("'", "'\\''");
    if (quoted?.[4] === "") return text.replace(/[$`"\\]/g, "\\$&").replaceAll("!", '"\\!"');
    return text.replace(/[^\w@%+=:,./\-\P{ASCII}]/gu, "\\$&");
  };
  return (await offersFor(verbs, words.slice(1).map(unquote)))
    ?.filter(([word]) => word.startsWith(unquote(last)))
    .map(([word]) => escaped(word.slice(unquote(head).length)));
}
