import { hostname } from "node:os";
import { errnoOf } from "../protocol/errors.js";
import type { Terminal } from "./terminal/terminal.js";

/** Its owner was a process on this host, and that has ended. */
export function isAbandoned({ about }: Terminal): boolean {
  const [pid, host] = about.owner.split("@");
  return !about.durable && host === hostname() && isGone(Number(pid));
}

export function isGone(pid: number): boolean {
  try {
    return pid > 0 && !process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === "ESRCH";
  }
}
