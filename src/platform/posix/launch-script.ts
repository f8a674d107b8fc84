// The shell text with which a waiting /bin/sh becomes a program.
import type { Launch } from "../../protocol/keeper.js";
import { shellQuote } from "../../protocol/shell-quote.js";

/** A shell can export any such name, unless it gives that one a meaning of its own. */
const SHELL_NAME = /^[A-Za-z_]\w*$/;
const RESERVED = /^(BASH(OPTS|PID|_VERSINFO)?|SHELLOPTS|E?UID|PPID|GROUPS|RANDOM|SECONDS|LINENO|OPTIND|HISTCMD)$/;

/**
 * The shell's standard error closes with nothing written once the program runs, and gets a line if that fails.
 * `input` is the redirection that gives the program its standard input.
 */
export function launchScript({ file, args, env, cwd, umask }: Launch, input: string): string {
  const isPlain = (name: string): boolean => SHELL_NAME.test(name) && !RESERVED.test(name);
  const others = Object.keys(env).filter((name) => !isPlain(name));
  const exported = Object.entries(env).map(
    ([name, value]) => `${isPlain(name) ? name : aliasOf(others.indexOf(name))}=${shellQuote(value)}`,
  );
  const command = [...renaming(others, file), file, ...args].map(shellQuote).join(" ");
  const steps = [
    // dash ends at a failed exec and runs the trap. bash runs no trap then, but can be told to go on.
    "trap 'echo >&2' EXIT",
    '[ -z "$BASH" ] || shopt -s execfail',
    `cd -P ${shellQuote(cwd)} || exit`,
    `umask ${umask.toString(8).padStart(3, "0")}`,
    "unset PWD OLDPWD SHLVL",
    // bash would warn of a locale that is not installed.
    `export ${exported.join(" ")} 2>/dev/null`,
    `{ command exec ${command}; } ${input} 2>&1`,
    "echo >&2",
    "exit",
  ];
  return `${steps.join("; ")}\n`;
}

const aliasOf = (index: number): string => `TERMCUE_VARIABLE_${index}`;

/**
 * The words with which `env` gives the other variables, such as exported bash functions, their true names. It takes the
 * values from their aliases, since every user can read a command's arguments.
 */
function renaming(names: string[], file: string): string[] {
  if (names.length === 0) return [];
  const removals = names.map((_, index) => `-u ${aliasOf(index)}`);
  const assignments = names.map((name, index) => `'${name.replace(/['\\]/g, "\\$&")}'=\${${aliasOf(index)}}`);
  // env would take such a path for one more assignment, so a program that changes nothing comes between.
  const between = file.includes("=") ? ["/usr/bin/nice", "-n", "0"] : [];
  return ["/usr/bin/env", "-S", [...removals, "--", ...assignments].join(" "), ...between];
}
