import { hostname } from "node:os";
import { isGone } from "../keeper/system/signals.js";
import type { Terminal } from "./terminal/terminal.js";

/** Its owner was a process on this host, and that has ended. */
export function isAbandoned({ about }: Terminal): boolean {
  const [pid, host] = about.owner.split("@");
  return !about.durable && host === hostname() && isGone(Number(pid));
}

export { isGone };
