import { PortableInspector, reasonWithoutProc } from "../portable/inspector.js";
import { posixKeeper } from "../posix/keeper.js";
import { linuxDaemon } from "./daemon.js";
import { LINUX_INHERITABLE } from "./inheritable.js";
import { ProcInspector } from "./inspector.js";
import { readProc, usesProc } from "./proc.js";
import { subreaper } from "./subreaper.js";
import { SYSCALLS } from "./syscalls.js";

export const linuxKeeper = posixKeeper({
  createInspector() {
    const reason = whyPortable();
    return reason ? new PortableInspector(reason) : new ProcInspector();
  },
  exits: subreaper,
  inheritable: LINUX_INHERITABLE,
  terminalTag: linuxDaemon.processes.terminalTag,
});

function whyPortable(): string | undefined {
  if (!usesProc()) return reasonWithoutProc();
  if (!SYSCALLS) return `termcue does not know the system call numbers of ${process.arch}`;
  const missing = ["syscall", "children"].find((file) => readProc(`self/task/${process.pid}/${file}`) === undefined);
  return missing && `this kernel has no /proc/PID/task/TID/${missing}`;
}
