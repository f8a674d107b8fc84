import { hostname } from "node:os";
import { platform } from "../platform/index.js";
import type { Terminal } from "./terminal/terminal.js";

const { isGone } = platform.processes;

/** Its owner was a process on this host, and that has ended. */
export function isAbandoned({ about }: Terminal): boolean {
  const [pid, host] = about.owner.split("@");
  return !about.durable && host === hostname() && isGone(Number(pid));
}

export { isGone };
