import { writeSync } from "node:fs";
import { clientPlatform } from "../platform/client.js";
import { TermcueError } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import { ENTER, LEAVE } from "./painter.js";

const SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;

/** A terminal that nobody has given a size reports 0. */
export const windowSize = (): Size => ({ cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 });

export function requireTerminal(command: string): void {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  const remedy = "An agent can look with `termcue screen`, and hand over with `termcue ask`.";
  throw new TermcueError("notATerminal", `\`termcue ${command}\` is for a person, and needs a terminal. ${remedy}`);
}

/**
 * Takes the person's terminal, in raw mode and on its alternate screen. It is restored however this process ends.
 * `onLost` is for a signal to end, and for a terminal that has closed.
 */
export function borrowTerminal(onLost: () => void): () => void {
  const cancelGuard = clientPlatform.guardTerminal(LEAVE);
  const restore = (): void => {
    process.off("exit", restore);
    cancelGuard();
    try {
      writeSync(1, LEAVE);
      process.stdin.setRawMode(false).pause();
    } catch {
      // The terminal has gone, and needs no restoring.
    }
    for (const signal of SIGNALS) process.off(signal, onLost);
  };
  process.on("exit", restore);
  for (const signal of SIGNALS) process.on(signal, onLost);
  process.stdin
    .on("error", () => {})
    .on("end", onLost)
    .setRawMode(true);
  process.stdout.on("error", () => {}).write(ENTER);
  return restore;
}
