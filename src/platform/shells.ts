// Each system's default shell. This is no part of a back end, because with `--via` the host may run another system.
import { existsSync } from "node:fs";
import { win32 } from "node:path";

/** The machine on which a shell is to run. */
export interface Host {
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
  exists(path: string): boolean;
}

export function localHost(): Host {
  return { platform: process.platform, env: process.env, exists: existsSync };
}

/** Prefers a shell that speaks POSIX grammar, even on Windows. */
export function defaultShell(host: Host): string {
  if (host.platform === "win32") return gitBashes(host.env).find(host.exists) ?? host.env.ComSpec ?? "cmd.exe";
  const order = host.platform === "darwin" ? ["/bin/zsh", "/bin/bash"] : ["/bin/bash", "/bin/zsh"];
  return order.find(host.exists) ?? "/bin/sh";
}

function gitBashes(env: Host["env"]): string[] {
  const local = env.LOCALAPPDATA && win32.join(env.LOCALAPPDATA, "Programs");
  const roots = [env.ProgramFiles, env["ProgramFiles(x86)"], local];
  return roots.flatMap((root) => (root ? win32.join(root, "Git", "bin", "bash.exe") : []));
}
