// The parts of `ClientPlatform` that all POSIX systems share.
import { once } from "node:events";
import { constants } from "node:os";
import { quote, TermcueError } from "../../protocol/errors.js";
import type { ClientPlatform } from "../types/client.js";

/** It is loaded on demand, because few commands start a process and loading it would slow them all. */
const childProcess = () => process.getBuiltinModule("node:child_process");

/**
 * This script waits on its input, which closes without a line only if its parent was killed outright. If a shell has
 * got the terminal back by then, it has set its own modes and left signals on, and the script leaves those alone.
 */
const GUARD = `trap '' HUP INT QUIT TERM TTOU TSTP
read word || { printf %s "$1" >&3; case $(stty -a <&3) in *-isig*) stty "$2" <&3 ;; esac; }`;

/** A terminal sends these to the whole group, so passing them on there would deliver them twice. */
const KEYBOARD_SIGNALS = ["SIGINT", "SIGQUIT"];

export const posixClient: Omit<ClientPlatform, "sandbox" | "notify" | "remediesFor"> = {
  user: {
    owns: (uid) => uid === process.getuid?.(),
    temporaryFolder: () => `/tmp/termcue-${process.getuid?.()}`,
  },
  // macOS allows 104 bytes with the terminator, and Node silently cuts a longer path.
  maxSocketPathBytes: 103,
  guardTerminal,
  runInForeground,
};

/** Starts a desktop program and ignores any failure, since many machines have no desktop. */
export function runDesktopProgram(file: string, args: string[]): void {
  const child = childProcess().spawn(file, args, { stdio: "ignore" });
  child.on("error", () => {}).unref();
}

function guardTerminal(reset: string): () => void {
  const { execFileSync, spawn } = childProcess();
  const modes = execFileSync("stty", ["-g"], { stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).trim();
  const guard = spawn("/bin/sh", ["-c", GUARD, "termcue", reset, modes], { stdio: ["pipe", "ignore", "ignore", 1] });
  return () => void guard.stdin?.on("error", () => {}).end("restored\n");
}

async function runInForeground(file: string, [argv0, ...args]: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const { isatty } = process.getBuiltinModule("node:tty");
  const child = childProcess().spawn(file, args, { argv0, stdio: "inherit", env });
  for (const signal of ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => (isatty(0) && KEYBOARD_SIGNALS.includes(signal)) || child.kill(signal));
  const [code, signal] = await once(child, "exit").catch((error: Error) => {
    throw new TermcueError(
      "commandNotFound",
      `The system cannot run ${quote(file)} (${error.message}). Check that file.`,
    );
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
