// Learns how the keeper's children end. Node cannot, since it did not start them.
import { constants } from "node:os";
import type { Exit } from "../../protocol/keeper.js";
import { cFunction, scratch } from "./libc.js";

const waitpid = cFunction("int waitpid(int, void *, int)");
export const WNOHANG = 1;

/**
 * A program on a terminal is not the keeper's own child but an orphan (see launcher.ts), and each system has its own
 * way to learn an orphan's exit status.
 */
export interface ExitWatcher {
  /** Starts to `reap` children as they end. `onOrphanExit` is for a descendant that nobody watches. */
  start(onOrphanExit: () => void): void;
  watchOrphan(pid: number, onExit: (exit: Exit) => void): void;
}

const watched = new Map<number, (exit: Exit) => void>();

export function watchChild(pid: number, onExit: (exit: Exit) => void): void {
  watched.set(pid, onExit);
}

export const isWatched = (pid: number): boolean => watched.has(pid);

/** Collects a child's exit status if it has ended, and tells whoever watches it. */
export function reap(pid: number): void {
  if (waitpid(pid, scratch, WNOHANG) !== pid) return;
  const onExit = watched.get(pid);
  watched.delete(pid);
  onExit?.(exitOf(scratch.readInt32LE(0)));
}

export function reapWatched(): void {
  for (const pid of [...watched.keys()]) reap(pid);
}

/** Decodes a status as `wait` gives it. */
export function exitOf(status: number): Exit {
  const signal = status & 0x7f;
  if (!signal) return { exitCode: (status >> 8) & 0xff, signal: null };
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return { exitCode: 128 + signal, signal: name ?? String(signal) };
}
