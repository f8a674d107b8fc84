import { usesProc } from "../../store/confinement.js";
import { LinuxSystem } from "./linux.js";
import { PortableSystem } from "./portable.js";
import { readProc } from "./proc.js";
import { SYSCALLS } from "./syscalls.js";
import type { System } from "./system.js";

export function selectSystem(): System {
  const reason = whyPortable();
  return reason ? new PortableSystem(reason) : new LinuxSystem();
}

function whyPortable(): string | undefined {
  if (process.env.TERMCUE_PROBE === "portable") return "TERMCUE_PROBE=portable was set when the keeper started";
  if (!usesProc()) return "this system has no Linux /proc";
  if (!SYSCALLS) return `termcue does not know the system call numbers of ${process.arch}`;
  const missing = ["syscall", "children"].find((file) => readProc(`self/task/${process.pid}/${file}`) === undefined);
  return missing && `this kernel has no /proc/PID/task/TID/${missing}`;
}
