// A keeper serves only callers in its own sandbox, since its programs run in that and not in theirs.
import { readFileSync, readlinkSync, statSync } from "node:fs";

type Pid = number | "self";

const read = (pid: Pid, file: string): string => readFileSync(`/proc/${pid}/${file}`, "latin1");
const statusLines = (pid: Pid, names: string): string[] =>
  read(pid, "status").match(new RegExp(`^(${names}):.*$`, "gm")) ?? [];
const FILTERS = "NoNewPrivs|Seccomp\\w*";

/** Describes a process's namespaces, root folder and system call filters. It fails for one that this process may not trace. */
function confinementOf(pid: Pid): string {
  const links = ["ns/mnt", "ns/pid", "ns/net", "ns/user", "root"].map((link) => readlinkSync(`/proc/${pid}/${link}`));
  return [...links, ...statusLines(pid, FILTERS)].join(" ");
}

/**
 * Describes the same from files that anyone may read. The mount table has ids that no two namespaces share, and is seen from the
 * process's root. Each network namespace has files of its own, and a nested pid namespace adds a second pid.
 */
function publicConfinementOf(pid: Pid): string {
  const pidLevels = statusLines(pid, "NSpid")[0]?.split("\t").length;
  const network = statSync(`/proc/${pid}/net/dev`).ino;
  return [read(pid, "mountinfo"), read(pid, "uid_map"), pidLevels, network, ...statusLines(pid, FILTERS)].join(" ");
}

let own: string | undefined;

/** It is false unless proven. A process of another group, or with a file capability, shows only its public files. */
export function isInOwnSandbox(pid: number): boolean {
  const proofs = [
    () => {
      own ??= confinementOf("self");
      return confinementOf(pid) === own;
    },
    () => publicConfinementOf(pid) === publicConfinementOf("self"),
  ];
  for (const proof of proofs) {
    try {
      return proof();
    } catch {
      // It cannot be inspected in this way.
    }
  }
  return false;
}

/** It is equal for processes that could share a keeper: they have one sandbox, and may inspect each other. */
export function ownIdentity(): string {
  return [confinementOf("self"), ...statusLines("self", "Gid|CapPrm")].join(" ");
}
