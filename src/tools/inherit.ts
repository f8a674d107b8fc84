import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { quote, TermcueError } from "../protocol/errors.js";
import { ORIGIN_VARIABLE } from "../protocol/tasks.js";

/** A terminal sends these to the whole group, so passing them on there would deliver them twice. */
const FROM_KEYS = ["SIGINT", "SIGQUIT"];

/** Runs an origin's program on this process's own streams, and resolves with its status as a shell reports it. */
export async function runInheriting(file: string, [argv0, ...args]: string[], credential: string): Promise<number> {
  const child = spawn(file, args, { argv0, stdio: "inherit", env: { ...process.env, [ORIGIN_VARIABLE]: credential } });
  for (const signal of ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => (isatty(0) && FROM_KEYS.includes(signal)) || child.kill(signal));
  const [code, signal] = await once(child, "exit").catch((error: Error) => {
    throw new TermcueError(
      "commandNotFound",
      `The system cannot run ${quote(file)} (${error.message}). Check that file.`,
    );
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
