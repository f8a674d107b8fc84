import { clientPlatform } from "../platform/client.js";
import { ORIGIN_VARIABLE } from "../protocol/tasks.js";

/** Runs an origin's program on this process's own streams, and resolves with its status as a shell reports it. */
export function runInheriting(file: string, argv: string[], credential: string): Promise<number> {
  return clientPlatform.runInForeground(file, argv, { ...process.env, [ORIGIN_VARIABLE]: credential });
}
