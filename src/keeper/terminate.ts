import { setTimeout as delay } from "node:timers/promises";
import type { Process } from "./system/system.js";

/** How long programs get to clean up after SIGTERM. */
const GRACE_MS = 2000;
/** A process that outlasts SIGKILL is stuck in the kernel or belongs to another user; waiting longer would not help. */
const GIVE_UP_MS = GRACE_MS + 3000;

export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/**
 * Ends all that `find` finds, politely and then by force, and returns them. Each signal goes to a process that was
 * found just before, so none reaches a stranger with a reused pid. `hangUp` is for a shell, which ignores SIGTERM.
 */
export async function terminate(
  find: () => Promise<Process[]>,
  hangUp: (alive: Process[]) => void,
): Promise<Process[]> {
  const started = performance.now();
  const met = new Map<number, Process>();
  for (let pause = 1; ; pause = Math.min(pause * 2, 50)) {
    const alive = await find();
    const elapsed = performance.now() - started;
    if (alive.length === 0 || elapsed > GIVE_UP_MS) return [...met.values()];
    // What appears later may be the clean-up itself, and gets the rest of the grace undisturbed.
    const polite: NodeJS.Signals[] = met.size === 0 ? ["SIGTERM", "SIGCONT"] : [];
    const signals: NodeJS.Signals[] = elapsed < GRACE_MS ? polite : ["SIGKILL"];
    if (met.size > 0) hangUp(alive);
    for (const process of signals.length > 0 ? alive : []) {
      if (!met.has(process.pid)) met.set(process.pid, process);
      for (const signal of signals) sendSignal(process.pid, signal);
    }
    await delay(pause);
  }
}
