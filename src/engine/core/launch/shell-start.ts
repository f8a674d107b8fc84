// Starts an agent's shell: with marks, without rc files and without a history file. terminal/shell.ts reads the marks.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { StateFolder } from "../../../store/folders.js";
import { replaceFile } from "../../../store/replace-file.js";
import type { ShellKind } from "../terminal/shell.js";
import done from "./shells/done.sh";
import bash from "./shells/init.bash";
import fish from "./shells/init.fish";
import zsh from "./shells/init.zsh";

export interface ShellStart {
  args: string[];
  env: Record<string, string>;
}

const SCRIPTS: Record<ShellKind, string> = { bash: done + bash, zsh: done + zsh, fish };
const RUN_SCRIPT = 'eval "$TERMCUE_INIT"';

export function shellStart(
  kind: ShellKind,
  nonce: string,
  env: Record<string, string>,
  folder: StateFolder,
): ShellStart {
  const script = SCRIPTS[kind].replace(/^#.*\n/gm, "").replaceAll("@NONCE@", nonce);
  // Exported, so that a shell started inside cannot cut the person's history either.
  const base = { ...env, HISTFILE: "" };
  switch (kind) {
    case "bash":
      return {
        args: ["--norc", "--noprofile", "-i"],
        // Apple's bash would begin by recommending zsh.
        env: { ...base, BASH_SILENCE_DEPRECATION_WARNING: "1", PROMPT_COMMAND: RUN_SCRIPT, TERMCUE_INIT: script },
      };
    case "zsh": {
      const ZDOTDIR = folder.attempt(() => zshFolder(folder));
      return {
        args: ["-d", "-i"],
        env: { ...base, ZDOTDIR, TERMCUE_ZDOTDIR: env.ZDOTDIR ?? "", TERMCUE_INIT: script },
      };
    }
    case "fish":
      return { args: ["--no-config", "--private", "--init-command", script], env: base };
  }
}

/** zsh runs nothing at its start but files. */
function zshFolder({ run }: StateFolder): string {
  const rc = join(run, "zsh/.zshrc");
  if (!existsSync(rc)) {
    mkdirSync(join(run, "zsh"), { recursive: true });
    replaceFile(rc, `${RUN_SCRIPT}\n`);
  }
  return join(run, "zsh");
}
