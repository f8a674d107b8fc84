import { setTimeout as delay } from "node:timers/promises";
import type { ProcessInfo, ProcessTree } from "../types/keeper.js";
import { sendSignal } from "./signals.js";

/** How long programs get to clean up after SIGTERM. */
const GRACE_MS = 2000;
/** A process that outlasts SIGKILL is stuck in the kernel or belongs to another user; waiting longer would not help. */
const GIVE_UP_MS = GRACE_MS + 3000;

const signal = ({ pid, wholeGroup }: ProcessInfo, ...signals: NodeJS.Signals[]): void =>
  sendSignal(wholeGroup ? -pid : pid, ...signals);

/**
 * Ends the processes of a tree, politely and then by force, and returns them. Each signal goes to a process that was
 * found just before, so none reaches an unrelated process with a reused pid.
 *
 * An interactive shell ignores SIGTERM, and would go on to the next command of its line when its job ends. So shells
 * are stopped first, and hung up on last, which also leaves their jobs time to clean up. `shell` is a process
 * that is known to be one. A last process that SIGTERM has left waiting at a prompt is taken for one too.
 */
export async function terminate(
  tree: ProcessTree,
  shell: number | undefined,
  isAtPrompt: () => boolean,
): Promise<ProcessInfo[]> {
  const started = performance.now();
  const group = tree.foregroundGroup();
  const first = await tree.track();
  const seen = new Map(first.map((process) => [process.pid, process]));
  const shells = new Set([...parentsOfJob(first, group), ...(shell !== undefined && seen.has(shell) ? [shell] : [])]);
  for (const pid of shells) sendSignal(pid, "SIGSTOP");
  // A shell may have started a job in the meantime. What appears later may be the clean-up, and is left to finish.
  for (const process of shells.size > 0 ? await tree.track() : first) {
    seen.set(process.pid, process);
    if (!shells.has(process.pid)) signal(process, "SIGTERM", "SIGCONT");
  }

  for (let pause = 1; seen.size > 0; pause = Math.min(pause * 2, 50)) {
    await delay(pause);
    const alive = await tree.track();
    const elapsed = performance.now() - started;
    if (alive.length === 0 || elapsed > GIVE_UP_MS) break;
    const attached = alive.filter(({ detached }) => !detached);
    const jobs = attached.filter(({ pid }) => !shells.has(pid));
    if (elapsed >= GRACE_MS) {
      for (const process of alive) seen.set(process.pid, seen.get(process.pid) ?? process);
      for (const process of alive) signal(process, "SIGKILL");
    } else if (jobs.length === 0 || (jobs.length === 1 && isAtPrompt())) {
      for (const process of attached) signal(process, "SIGHUP", "SIGCONT");
    }
  }
  return [...seen.values()];
}

/** Returns the ancestors of the foreground group that are outside it, which only job control brings about. */
function parentsOfJob(all: ProcessInfo[], group: number): number[] {
  const byPid = new Map(all.map((process) => [process.pid, process]));
  const parents = new Set<number>();
  for (const member of all.filter((process) => process.group === group)) {
    for (let parent = byPid.get(member.parent); parent; parent = byPid.get(parent.parent)) {
      if (parent.group !== group) parents.add(parent.pid);
    }
  }
  return [...parents];
}
