// A shell's startup files can end it or replace it, as `exec zsh` does. Its status is then not the command's, so the shell
// makes an empty file just before the command. A mark in the output would be lost to a profile that redirects it.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Client } from "../../client/client.js";
import { launchOf } from "../../client/requests.js";
import { TermcueError } from "../../protocol/errors.js";
import type { ExecReply } from "../../protocol/requests.js";
import { StateFolder } from "../../store/folders.js";
import { lines } from "../text/plain.js";
import { type Host, shellName } from "./shell.js";

/** It lies beside the terminal's logs, and so is cleaned up with them. */
const MARK_FILE = "started";

/**
 * It goes on the command's first line, which keeps the line numbers. `eval` expands `$?` first, so the command gets
 * the status that the profile left. If the file cannot be made the command does not run: no file always means no run.
 */
export const MARK_START = `eval ': >|"$TERMCUE_LOGS/$TERMCUE_TERMINAL/${MARK_FILE}"||exit;'"[ $? = 0 ]||(exit $?)"&&:;`;

const SHOWN_CHARS = 1000;

export function markVariables({ stateDir }: Client): Record<string, string> {
  return { TERMCUE_LOGS: new StateFolder(stateDir).logs };
}

export interface Startup {
  /** What the shell reads before the command, in words. */
  files: string;
  remedy: string;
}

/** Nothing for a shell that reads no file first, or whose grammar is not known. */
export function startupOf(shell: string, login: boolean, { env, exists }: Host): Startup | undefined {
  const [name, home] = [shellName(shell), env.HOME ?? "~"];
  // Another machine's files are not known, so all that could be meant are named.
  const present = (paths: string[]): string[] => (env.HOME ? paths.filter(exists) : paths);
  let [always, atLogin]: [string[], string[]] = [[], present([`${home}/.profile`])];
  if (name === "zsh") {
    always = present([`${env.ZDOTDIR || home}/.zshenv`]);
    atLogin = present([".zprofile", ".zlogin"].map((file) => `${env.ZDOTDIR || home}/${file}`));
  } else if (name === "bash") {
    always = env.BASH_ENV || !env.HOME ? [env.BASH_ENV ?? "$BASH_ENV"] : [];
    atLogin = present([".bash_profile", ".bash_login", ".profile"].map((file) => `${home}/${file}`)).slice(0, 1);
  } else if (!login || !/^(sh|dash|ash|m?ksh)$/.test(name)) return undefined;
  const own = [...(login ? atLogin : []), ...always].join(", ");
  return {
    files: `${name}'s startup files (${own ? `${own} or ` : ""}the system's profile)`,
    remedy: [login && "login: false", (!login || always.length > 0) && 'shell: "/bin/sh"']
      .filter(Boolean)
      .join(" and "),
  };
}

/** A command may delete the logs, and the file with them. Then it has run, since nothing else says otherwise. */
export async function hasStarted({ log, logIncomplete }: ExecReply, client: Client): Promise<boolean> {
  const mark = join(dirname(log), MARK_FILE);
  if (logIncomplete) return true;
  if (!client.via) return existsSync(mark) || !existsSync(log);
  const launch = launchOf({
    argv: ["/bin/sh", "-c", '[ -e "$1" ] || [ ! -e "$2" ]', "sh", mark, log],
    cwd: "/",
    pipe: true,
  });
  return (await client.call("start", { launch, oneShot: true })).reply.exitCode !== 1;
}

/** The mark would otherwise show wherever the shell's arguments do. */
export function withoutMark(reply: ExecReply): ExecReply {
  const strip = (text: string): string => text.replaceAll(MARK_START, "");
  const { doing, leftovers } = reply;
  return {
    ...reply,
    doing: doing && { ...doing, foreground: doing.foreground && strip(doing.foreground) },
    leftovers: leftovers?.map(({ pid, command }) => ({ pid, command: strip(command) })),
  };
}

export function notRun({ files, remedy }: Startup, { cue, output, screen }: ExecReply): TermcueError {
  const cause = cue === "exit" ? "ended the shell or replaced it" : "started a program that waits for input";
  const shown = (screen ?? output).trim().slice(-SHOWN_CHARS);
  const message = lines(
    `The command did not run: ${files} ${cause}, as \`exec zsh\` does.`,
    `Call again with ${remedy}, and tell the person that such a line belongs in interactive shells only.`,
    shown !== "" && `The shell printed:\n${shown}`,
  );
  return new TermcueError("invalidLaunchRequest", message);
}
