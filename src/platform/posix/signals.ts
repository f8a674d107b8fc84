import { errnoOf } from "../../protocol/errors.js";

/** In both functions, a negative pid means that process group. */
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
