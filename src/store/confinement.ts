import { existsSync, readFileSync, readlinkSync } from "node:fs";

/** Whether termcue may read /proc. */
export function usesProc(): boolean {
  return process.platform === "linux" && process.env.TERMCUE_PROBE !== "portable" && existsSync("/proc/self/ns");
}

/**
 * Describes the sandbox that a Linux process is in: its namespaces, root folder and system call filters.
 * A keeper serves only callers whose description equals its own, since its programs run in its sandbox, not theirs.
 */
export function confinementOf(pid: number | "self"): string {
  const links = ["ns/mnt", "ns/pid", "ns/net", "ns/user", "root"].map((link) => readlinkSync(`/proc/${pid}/${link}`));
  const filters = readFileSync(`/proc/${pid}/status`, "latin1").match(/^(NoNewPrivs|Seccomp\w*):.*$/gm) ?? [];
  return [...links, ...filters].join(" ");
}
