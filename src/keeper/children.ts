// Learns how processes end. A program is started by its session's leader, and then passes to the keeper as an orphan.
import { constants } from "node:os";
import type { Exit } from "../protocol/keeper.js";
import { adoptOrphans, endedChild, reap, sessionOf } from "./libc.js";
import { watchWithKqueue } from "./system/kqueue.js";

const adopts = process.platform === "linux";
const watched = new Map<number, (exit: Exit) => void>();
let onOrphanEnd = (): void => {};

/**
 * On Linux every descendant whose parent ends becomes the keeper's child. So the keeper can find detached processes,
 * and may inspect them where Yama is on. `onEnd` is called after one of those has ended.
 */
export function collectChildren(onEnd: () => void): void {
  onOrphanEnd = onEnd;
  if (adopts) adoptOrphans();
  process.on("SIGCHLD", adopts ? reapAll : () => [...watched.keys()].forEach(collect));
}

/** For a process that the keeper started itself. */
export function watchChild(pid: number, onExit: (exit: Exit) => void): void {
  watched.set(pid, onExit);
}

/** For a descendant whose parent has ended. */
export function watchOrphan(pid: number, onExit: (exit: Exit) => void): void {
  if (adopts) watchChild(pid, onExit);
  else watchWithKqueue(pid, (status) => onExit(exitOf(status)));
}

/** It is a leader, a program or one of Node's own children, and not something that a program left behind. */
export function isStartedByKeeper(pid: number): boolean {
  return watched.has(pid) || isNodesChild(pid);
}

/** Only the engine and the likes of `ps` share the keeper's session. */
const isNodesChild = (pid: number): boolean => sessionOf(pid) === sessionOf(0);

function reapAll(): void {
  for (let pid = endedChild(); pid > 0; pid = endedChild()) {
    // Node must collect this one itself, and until then it hides the others.
    if (isNodesChild(pid)) return void setTimeout(reapAll, 1);
    if (!watched.has(pid)) queueMicrotask(onOrphanEnd);
    collect(pid);
  }
}

function collect(pid: number): void {
  const status = reap(pid);
  if (status === undefined) return;
  const onExit = watched.get(pid);
  watched.delete(pid);
  onExit?.(exitOf(status));
}

function exitOf(status: number): Exit {
  const signal = status & 0x7f;
  if (!signal) return { exitCode: (status >> 8) & 0xff, signal: null };
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return { exitCode: 128 + signal, signal: name ?? String(signal) };
}
