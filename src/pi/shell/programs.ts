// What the programs that read, list, search and format do with their arguments.
import { parseArgs } from "node:util";

export interface Step {
  verb: "Read" | "Search" | "List";
  query?: string;
  paths: string[];
}

/** "passes": it changes nothing and is not worth a row. Undefined: it may do more than look. */
type Verdict = Step | "passes" | undefined;

interface Call {
  operands: string[];
  /** The values of any of these options, which are named without dashes. */
  given(...names: string[]): string[];
}

interface Program {
  /** The options that take a value, and those with which it writes, runs something or never ends. */
  valued?: string;
  excluded?: string;
  does(call: Call): Verdict;
}

const read = (paths: string[]): Step => ({ verb: "Read", paths: paths.filter((path) => path !== "-") });
const reads = ({ operands }: Call): Step => read(operands);
const lists = ({ operands }: Call): Step => ({ verb: "List", paths: operands });
const passes = (): Verdict => "passes";

function searches({ operands, given }: Call): Verdict {
  if (given("files").length > 0) return { verb: "List", paths: operands };
  const named = given("e", "regexp", "f", "file");
  const [query, ...paths] = named.length > 0 ? [named.join(" | "), ...operands] : operands;
  return query === undefined ? undefined : { verb: "Search", query, paths };
}

const SED_ADDRESS = String.raw`(?:[+~]?\d+|\$|/(?:[^/\\\n]|\\.)*/)`;
const SED_PART = String.raw`(?:(?!\1)[^\\\n[]|\\.|\[(?:(?!\1)[^\]\n])+\])*\1`;
/** Prints, drops, quits or replaces; sed's other commands and flags can write files and run programs. */
const SED_COMMAND = new RegExp(
  String.raw`\s*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?\s*(?:[pdq=]|s([/|#,:@])${SED_PART}${SED_PART}[gpiI\d]*)\s*(?:;|\n|$)`,
  "gy",
);

function sed({ operands, given }: Call): Verdict {
  const named = given("e", "expression");
  const [script, ...paths] = named.length > 0 ? [named.join("\n"), ...operands] : operands;
  return script?.replace(SED_COMMAND, "") === "" ? read(paths) : undefined;
}

/** A comparison with > is told from a redirection by standing before every action. */
const awk = ({ operands: [script, ...paths] }: Call): Verdict =>
  script === undefined || /system|getline|@|(?<!\|)\|(?!\|)|\{.*>/s.test(script) ? undefined : read(paths);

const GREP = "A B C D d e f m regexp file include exclude exclude-dir max-count context after-context before-context";
const grep: Program = { valued: GREP, does: searches };
const fd: Program = {
  valued: "c d e E j S t color max-depth min-depth extension exclude threads size type max-results changed-within",
  excluded: "x X exec exec-batch",
  does: ({ operands: [query, ...paths] }) =>
    query === undefined || query === "." || query === "" ? { verb: "List", paths } : { verb: "Search", query, paths },
};

const PROGRAMS: Record<string, Program> = {
  cat: { does: reads },
  tac: { valued: "s", does: reads },
  bat: { valued: "r l H line-range language style", excluded: "pager paging generate-config-file", does: bat },
  head: { valued: "n c lines bytes", does: reads },
  tail: { valued: "n c lines bytes", excluded: "f F follow", does: reads },
  nl: { valued: "b d f h i l n s v w", does: reads },
  wc: { does: reads },
  cut: { valued: "b c d f", does: reads },
  column: { valued: "c o s", does: reads },
  sort: { valued: "k t S T key", excluded: "o output compress-program", does: reads },
  // A second operand is a file to write.
  uniq: { valued: "f s w", does: (call) => (call.operands.length > 1 ? undefined : reads(call)) },
  sed: { valued: "e expression", excluded: "i I f in-place file", does: sed },
  awk: {
    valued: "F v",
    excluded: "f i e E l o p d W file include source exec load pretty-print profile dump-variables",
    does: awk,
  },
  ls: { valued: "I T w ignore", does: lists },
  eza: { valued: "I L s ignore-glob level sort", does: lists },
  tree: { valued: "I L P filelimit", excluded: "o R", does: lists },
  du: { valued: "B d t max-depth exclude", does: lists },
  grep,
  egrep: grep,
  fgrep: grep,
  rg: {
    valued: `${GREP.replace("D ", "")} E g j M r t T glob iglob type type-not max-depth max-columns replace sort color`,
    excluded: "pre hostname-bin",
    does: searches,
  },
  ag: { valued: "A B C G m ignore depth", excluded: "pager", does: searches },
  fd,
  fdfind: fd,
  "git grep": { valued: GREP, excluded: "O open-files-in-pager", does: searches },
  "git ls-files": { valued: "x X exclude", does: lists },
  tr: { does: passes },
  echo: { does: passes },
  pwd: { does: passes },
  true: { does: passes },
};

function bat(call: Call): Verdict {
  return call.operands[0] === "cache" ? undefined : reads(call);
}

/** `input` has the file that `<` gives it. A later stage of a pipeline passes, unless it names files of its own. */
export function stepOf(name: string, args: string[], { piped, input }: { piped: boolean; input: string[] }): Verdict {
  if (name === "git") return stepOf(`git ${args[0]}`, args.slice(1), { piped, input });
  const step = name === "find" ? find(args) : Object.hasOwn(PROGRAMS, name) ? judge(name, args) : undefined;
  if (typeof step !== "object" || step.paths.length > 0 || step.verb === "List") return step;
  if (input.length > 0) return { ...step, paths: input };
  return piped ? "passes" : step.verb === "Read" ? undefined : step;
}

function judge(name: string, args: string[]): Verdict {
  const { valued = "", excluded = "", does } = PROGRAMS[name] as Program;
  const options = Object.fromEntries(
    valued
      .split(" ")
      .filter(Boolean)
      .map((option) => [option, { type: "string" as const, ...(option.length === 1 && { short: option }) }]),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const used = tokens.filter((token) => token.kind === "option");
  // GNU programs take the start of a long option for the whole.
  const means = (option: string, { name, rawName }: (typeof used)[number]): boolean =>
    option === name || (rawName.startsWith("--") && option.startsWith(name));
  if (used.some((token) => excluded.split(" ").some((option) => means(option, token)))) return undefined;
  const given = (...names: string[]): string[] =>
    used.flatMap(({ name, value }) => (names.includes(name) ? (value ?? "") : []));
  return does({ operands: positionals, given });
}

function find(args: string[]): Verdict {
  if (args.some((arg) => /^-(exec|ok|delete|fprint|fls)/.test(arg))) return undefined;
  const rest = args.slice(args.findIndex((arg) => !/^-[HLP]$/.test(arg)));
  const tests = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const paths = tests < 0 ? rest : rest.slice(0, tests);
  const sought = (at: number): boolean =>
    /^-i?(name|path|regex)$/.test(rest[at - 1] ?? "") &&
    !/^(-not|!)$/.test(rest[at - 2] ?? "") &&
    rest[at + 1] !== "-prune";
  const names = rest.filter((_, at) => sought(at));
  return names.length > 0 ? { verb: "Search", query: names.join(" | "), paths } : { verb: "List", paths };
}
