import { hostname } from "node:os";
import { errnoOf } from "../protocol/errors.js";
import type { Terminal } from "./terminal/terminal.js";

/** Its owner was a process on this host, and that has ended. */
export function isAbandoned({ about }: Terminal): boolean {
  const [pid, host] = about.owner.split("@");
  if (about.durable || host !== hostname() || !(Number(pid) > 0)) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return errnoOf(error) === "ESRCH";
  }
}
