import { errnoOf } from "../../protocol/errors.js";

/** A negative number stands for that process group, here and below. */
export function sendSignal(pid: number, ...signals: NodeJS.Signals[]): void {
  try {
    for (const signal of signals) process.kill(pid, signal);
  } catch {
    // It has gone, or belongs to another user.
  }
}

export function isGone(pid: number): boolean {
  try {
    return Math.abs(pid) > 0 && !process.kill(pid, 0);
  } catch (error) {
    return errnoOf(error) === "ESRCH";
  }
}
