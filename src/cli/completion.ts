// Tab completion. A shell's script only hands the line back to this verb, so it never falls behind the table of verbs.
import { quote, TermcueError } from "../protocol/errors.js";
import { defineVerb, type Verb } from "../tools/verb.js";
import { candidatesFor } from "./candidates.js";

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
          : (await candidatesFor(verbs, argv))?.map((candidate) => candidate.join("\t"));
      return { data: undefined, text: lines?.join("\n") ?? "", status: lines ? 0 : FILES };
    },
  });
  const verbs: Verb[] = [...others, completion];
  return verbs;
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
  return (await candidatesFor(verbs, words.slice(1).map(unquote)))
    ?.filter(([word]) => word.startsWith(unquote(last)))
    .map(([word]) => escaped(word.slice(unquote(head).length)));
}
