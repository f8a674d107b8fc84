// Chooses the shell for exec_command and its arguments. It does no I/O, so any system's choice can be tested.
import { win32 } from "node:path";
import { defaultShell, type Host } from "../../platform/shells.js";
import { notAnOption } from "../../protocol/shell-quote.js";

export type { Host };

/** Returns the name in lower case, without folders or .exe, whichever system's path it is. */
export const shellName = (shell: string): string =>
  win32
    .basename(shell)
    .toLowerCase()
    .replace(/\.exe$/, "");

/** Commands come in POSIX grammar, which Fish does not speak. */
export function chooseShell(asked: string | undefined, configured: string | undefined, host: Host): string {
  const wanted = asked || configured || host.env.SHELL;
  if (wanted && shellName(wanted) !== "fish") return wanted;
  return defaultShell(host);
}

export function shellArguments(shell: string, command: string, login: boolean): string[] {
  const name = shellName(shell);
  if (name === "cmd") return ["/d", "/s", "/c", command];
  if (name === "powershell" || name === "pwsh") return ["-NoLogo", "-NoProfile", "-Command", command];
  return [login ? "-lc" : "-c", notAnOption(command)];
}
