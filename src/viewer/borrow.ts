import { execFileSync, spawn } from "node:child_process";
import { writeSync } from "node:fs";
import { TermcueError } from "../protocol/errors.js";

/**
 * Waits on its input, which closes without a word only if this process was killed outright. A shell that got the
 * terminal back has set its modes itself, and left signals on; that is not undone.
 */
const GUARD = `trap '' HUP INT QUIT TERM TTOU TSTP
read word || { printf %s "$1" >&3; case $(stty -a <&3) in *-isig*) stty "$2" <&3 ;; esac; }`;

export function requireTerminal(command: string): void {
  if (process.stdin.isTTY && process.stdout.isTTY) return;
  const remedy = "An agent can look with `termcue screen`, and hand over with `termcue ask`.";
  throw new TermcueError("notATerminal", `\`termcue ${command}\` is for a person, and needs a terminal. ${remedy}`);
}

/** Puts the person's terminal in raw mode. It is restored, and `leave` written, however this process ends. */
export function borrowTerminal(leave: string): () => void {
  const settings = execFileSync("stty", ["-g"], { stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).trim();
  const guard = spawn("/bin/sh", ["-c", GUARD, "termcue", leave, settings], { stdio: ["pipe", "ignore", "ignore", 1] });
  const restore = (): void => {
    process.off("exit", restore);
    guard.stdin?.on("error", () => {}).end("restored\n");
    try {
      writeSync(1, leave);
      process.stdin.setRawMode(false).pause();
    } catch {
      // The terminal has gone, and needs no restoring.
    }
  };
  process.on("exit", restore);
  process.stdin.on("error", () => {}).setRawMode(true);
  process.stdout.on("error", () => {});
  return restore;
}
