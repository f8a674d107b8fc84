import { spawn } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { type ErrorData, TermcueError } from "../protocol/errors.js";
import { MiB, SETTINGS } from "../protocol/limits.js";
import type { StateFolder } from "../store/folders.js";
import { NODE } from "./node.js";

/** Starts a keeper, and resolves once it listens or has found that another is on its way. */
export async function startKeeper(folder: StateFolder): Promise<void> {
  folder.create();
  const long = (statSync(folder.serviceLog, { throwIfNoEntry: false })?.size ?? 0) > MiB;
  const log = folder.attempt(() => openSync(folder.serviceLog, long ? "w" : "a", 0o600));
  // Nothing of this caller stays with the keeper: not its directory, its process group, its streams or its secrets.
  const env = Object.fromEntries(["PATH", "LD_LIBRARY_PATH", ...SETTINGS].map((name) => [name, process.env[name]]));
  const script = join(import.meta.dirname, "keeper.cjs");
  // A small young generation holds the keeper at 62 MB after 6,000 turns, against 75 MB, and adds about 5 ms to the first call.
  const child = spawn(NODE, ["--max-semi-space-size=1", script, folder.path], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["ignore", "pipe", log],
  });
  closeSync(log);
  const line = await new Promise<string | undefined>((resolve) => {
    child.on("error", () => resolve(undefined));
    child.stdout?.once("data", (data) => resolve(String(data))).once("end", () => resolve(undefined));
  });
  child.stdout?.destroy();
  child.unref();
  if (!line) throw new TermcueError("engineUnavailable", `termcue's keeper did not start. See ${folder.serviceLog}.`);
  const { error } = JSON.parse(line) as { error?: ErrorData };
  if (error) throw TermcueError.parse(error);
}
