// Chooses the shell for exec_command and its arguments. Pure, so that every system's choice can be tested on one.
import { win32 } from "node:path";
import { notAnOption } from "../../protocol/shell-quote.js";

export interface Host {
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
  exists(path: string): boolean;
}

/** Lower case, without folders or .exe, whichever system's path it is. */
export const shellName = (shell: string): string =>
  win32
    .basename(shell)
    .toLowerCase()
    .replace(/\.exe$/, "");

/** Commands come in POSIX grammar, which Fish does not speak. */
export function chooseShell(asked: string | undefined, configured: string | undefined, host: Host): string {
  const wanted = asked || configured || host.env.SHELL;
  if (wanted && shellName(wanted) !== "fish") return wanted;
  if (host.platform === "win32") return gitBashes(host.env).find(host.exists) ?? host.env.ComSpec ?? "cmd.exe";
  const order = host.platform === "darwin" ? ["/bin/zsh", "/bin/bash"] : ["/bin/bash", "/bin/zsh"];
  return order.find(host.exists) ?? "/bin/sh";
}

export function shellArguments(shell: string, command: string, login: boolean): string[] {
  const name = shellName(shell);
  if (name === "cmd") return ["/d", "/s", "/c", command];
  if (name === "powershell" || name === "pwsh") return ["-NoLogo", "-NoProfile", "-Command", command];
  return [login ? "-lc" : "-c", notAnOption(command)];
}

function gitBashes(env: Host["env"]): string[] {
  const local = env.LOCALAPPDATA && win32.join(env.LOCALAPPDATA, "Programs");
  const roots = [env.ProgramFiles, env["ProgramFiles(x86)"], local];
  return roots.flatMap((root) => (root ? win32.join(root, "Git", "bin", "bash.exe") : []));
}
