// Tells from a command which parts of its output are beside the point. Any doubt means none.

/** `data`: its lines are what was asked for. `program`: nothing is known of it. */
export type Purpose = "data" | "program" | "tests" | "build";

/** A pipe is the caller's own choice of lines, and a substitution could run anything. */
const CHOSEN = /\||`|[$<]\(/;
const READS =
  /^(z?cat|bat|head|tail|less|more|[ezf]?grep|rg|ag|sed|awk|jq|ls|find|fd|git|diff|journalctl|dmesg|curl|logs?|list|show)$/;
const ASKS_FOR_DETAIL = /^(-v+|-n|V=1|VERBOSE=1)$|^--.*(verbose|debug|trace|dry-run|list|collect|simulate|reporter)/;
const TESTS = /^(check|jest|mocha|ava|tap|bats)$|(?<!la)tests?\b/;
const BUILDS = /^(build|compile)$/;
/** With a target of its own, make may be running anything. */
const MAKES_ALL = /^(g?make|ninja|cmake --build \S+)( (-\S+|\d+|all|\w+=\S*))*$/;

export function purposeOf(command: string): Purpose {
  if (CHOSEN.test(command)) return "data";
  const purposes = command.split(/&&|[;\n]/).map((part) => ofOne(part.split(/[\s"'()]+/).filter(Boolean)));
  if (purposes.includes("data")) return "data";
  if (purposes.includes("tests")) return "tests";
  // What a program prints after its build is not the build's progress.
  return purposes.includes("build") && !purposes.includes("program") ? "build" : "program";
}

function ofOne(words: string[]): Purpose | undefined {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (words.length === 0 || /^(cd|export|source|\.|mkdir|rm)$/.test(words[0] as string)) return undefined;
  if (has(ASKS_FOR_DETAIL) || words.some((word) => READS.test(word.replace(/^.*\/bin\//, "")))) return "data";
  // What is installed may have any name, such as a test runner's.
  if (words.includes("install")) return "build";
  if (has(TESTS)) return "tests";
  return has(BUILDS) || MAKES_ALL.test(words.join(" ")) ? "build" : "program";
}
