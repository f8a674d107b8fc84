import { platform } from "../../../platform/index.js";
import { quote, TermcueError } from "../../../protocol/errors.js";

type Environment = Record<string, string>;

/** These describe the caller's own terminal or way here, and would mislead a program in another. */
const OF_CALLERS_TERMINAL =
  /^(COLUMNS|LINES|TERMCAP|TMUX|TMUX_PANE|STY|TERM_PROGRAM(_VERSION)?|WINDOWID|KITTY_WINDOW_ID|VTE_VERSION|TERMCUE_VIA)$/;

/** Each of these tools would prefer its own variable, or its settings, to PAGER. */
const PAGERS = ["", "GIT_", "MAN", "GH_", "SYSTEMD_", "PSQL_", "AWS_", "BAT_", "DELTA_", "RI_", "PERLDOC_"].map(
  (prefix) => `${prefix}PAGER`,
);
const NO_PAGER: Environment = Object.fromEntries(PAGERS.map((name) => [name, "cat"]));

/** The caller's own choices, which were made for a person at another terminal. */
const isPager = (name: string): boolean => PAGERS.includes(name) || name === "PSQL_WATCH_PAGER";

/**
 * Without their own variables the tools fall back on a PAGER that was asked for. Copying it would not do, since bat
 * and delta refuse to be their own pagers. git needs it copied, or its settings would come first.
 */
const pagersFor = ({ PAGER }: Environment): Environment => (PAGER ? { GIT_PAGER: PAGER } : NO_PAGER);

export function environmentFor(caller: Environment, asked: Environment, cwd: string, personal: boolean): Environment {
  for (const [name, value] of Object.entries(asked)) {
    if (name === "" || /[=\0]/.test(name) || value.includes("\0")) {
      throw new TermcueError(
        "invalidRequest",
        `The variable ${quote(name)} cannot be set. Leave out NUL, and = in a name.`,
      );
    }
  }
  const isInherited = (name: string): boolean => !OF_CALLERS_TERMINAL.test(name) && (personal || !isPager(name));
  const inherited = Object.fromEntries(Object.entries(caller).filter(([name]) => isInherited(name)));
  const hasLocale = caller.LC_ALL || caller.LC_CTYPE || caller.LANG;
  return {
    ...inherited,
    ...(!hasLocale && { LANG: platform.utf8Locale }),
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    PWD: cwd,
    ...(!personal && pagersFor(asked)),
    ...asked,
  };
}
