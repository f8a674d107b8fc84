// Tells from a command's words what its output is for.

/**
 * data: its lines are what was asked for, whatever its status. build: a build, an install or a test run.
 * verboseBuild: the same, asked for its details. program: nothing is known of it.
 */
export type Purpose = "data" | "build" | "verboseBuild" | "program";

const anyOf = (...lines: string[]): RegExp => new RegExp(`^(${lines.join(" ").replaceAll(" ", "|")})$`);

const READERS = anyOf(
  "z?cat bat head tail less more [ezf]?grep rg ag sed awk jq yq ls find fd tree du ps sort uniq cut wc nl diff cmp comm",
  "journalctl dmesg curl man xxd od hexdump strings objdump env printenv psql mysql mariadb sqlite3 duckdb redis-cli",
);
/** As in `git log`, `docker logs` or `pip list`. */
const READING_VERBS = anyOf(
  "logs? ls ls-\\w+ list show diff grep blame status get describe inspect view outdated tree",
);
const PASSES_ON = anyOf("tee cat ts");
const QUIET = anyOf("cd pushd popd export unset set source \\. mkdir rm echo printf sleep true : fi done");
/** These run the words that follow. */
const WRAPPERS = anyOf(
  "sudo doas env time timeout nice nohup exec command xargs if then else do ! npx \\w+=.* \\d\\S* -.*",
);
const SHELLS = anyOf("(ba|z|da)?sh ssh");

const INSTALLS = anyOf("install reinstall upgrade");
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|uv|poetry|apk|bundle) (i|ci|add|sync)\b|^(yarn|bundle)$/;
const TESTS = /^(check|verify|jest|mocha|ava|tap|bats|tox|nox|rspec|prove|phpunit)$|(?<!la)tests?\b/;
const BUILDS = anyOf("build(:\\S+)? compile assemble package \\S*build\\.sh");
const BUILDERS = anyOf("cc c\\+\\+ gcc g\\+\\+ clang(\\+\\+)? rustc javac tsc webpack rollup configure");
/** With a target of its own, make may be running anything. */
const MAKES_ALL = /^(g?make|ninja|cmake --build \S+)( (-\S+|\d+|all|\w+=\S*))*$/;
const ASKS_FOR_DETAIL = /^(-v+|-n|V=1|VERBOSE=1)$|^--.*(verbose|debug|trace|dry-run|list|collect|simulate|reporter)/;

const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;
const SUBSTITUTION = /[$<]\([^()]*\)|`[^`]*`/g;
const REDIRECTION = /[\d&]?[<>]+&? *[^\s;|&]+/g;

export function purposeOf(command: string): Purpose {
  const scripts: string[] = [];
  const bare = command
    .replace(SUBSTITUTION, "1")
    .replace(QUOTED, (_, single, double) => `'${scripts.push(single ?? double) - 1}`)
    .replace(REDIRECTION, "");
  const purposes = new Set(bare.split(/&&|\|\||[;\n]|(?<!\|)&/).flatMap((part) => ofPipeline(part, scripts) ?? []));
  if (purposes.size === 2 && purposes.has("build") && purposes.has("verboseBuild")) return "verboseBuild";
  // What a program prints after its build is not the build's progress.
  return purposes.size === 1 ? ([...purposes][0] as Purpose) : "program";
}

/** The last stage that does more than pass its input on decides. */
function ofPipeline(text: string, scripts: string[]): Purpose | undefined {
  const stages = text.split(/\|&?/).map((stage) => stage.split(/[\s(){}]+/).filter(Boolean));
  const last = stages.findLast((words, index) => index === 0 || !PASSES_ON.test(words[0] ?? "")) ?? [];
  return ofCommand(last, scripts);
}

function ofCommand(all: string[], scripts: string[]): Purpose | undefined {
  const start = all.findIndex((word) => !WRAPPERS.test(word));
  const [path = all[0], ...rest] = start < 0 ? [] : all.slice(start);
  if (path === undefined) return undefined;
  const name = path.replace(/^.*\//, "");
  const script = SHELLS.test(name) && /^'(\d+)$/.exec(rest.at(-1) ?? "")?.[1];
  if (script) return purposeOf(scripts[Number(script)] ?? "");
  if (QUIET.test(name)) return undefined;
  const verbs = rest.filter((word) => !word.startsWith("-")).slice(0, 3);
  // What is installed may have any name, such as a reader's.
  const installs = verbs.some((word) => INSTALLS.test(word)) || PACKAGE_MANAGER.test([name, ...rest].join(" "));
  if (READERS.test(name) || (!installs && verbs.some((word) => READING_VERBS.test(word)))) return "data";
  const builds =
    installs ||
    BUILDERS.test(name) ||
    MAKES_ALL.test([name, ...rest].join(" ")) ||
    [name, ...rest].some((word) => TESTS.test(word) || BUILDS.test(word));
  if (!builds || name === "git") return "program";
  return all.some((word) => ASKS_FOR_DETAIL.test(word)) ? "verboseBuild" : "build";
}
