// Finds a keeper after its state folder was deleted. The keeper listens on a second socket in the user's temporary
// folder, and makes the state folder again when anyone connects to that.
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { errnoOf } from "../protocol/errors.js";
import type { StateFolder } from "./folders.js";

/** A keeper that does not answer by then is stopped or stuck. */
const RESTORE_MS = 10_000;

export function serveFallbackSocket(folder: StateFolder, restore: () => Promise<void>): void {
  try {
    // Keepers in different sandboxes may have one path for different folders, and even one pid.
    const path = `${folder.inTemporaryFolder()}-${Date.now().toString(36)}.sock`;
    const server = createServer((socket) => {
      socket.on("error", () => {});
      restore()
        .catch((error) => console.error(error))
        .finally(() => socket.destroy());
    });
    server.on("error", () => {}).listen(path);
    process.on("exit", () => server.listening && rmSync(path, { force: true }));
  } catch {
    // Where the temporary folder cannot be used, the keeper works without this socket.
  }
}

/** Resolves once any keeper of this folder has restored it, with whether there may be one. */
export async function requestRestore(folder: StateFolder): Promise<boolean> {
  const sockets = socketsOf(folder);
  await Promise.all(
    sockets.map((path) => {
      const socket = connect(path)
        .resume()
        .setTimeout(RESTORE_MS, () => socket.destroy());
      return once(socket, "close").catch((error) => errnoOf(error) === "ECONNREFUSED" && rmSync(path, { force: true }));
    }),
  ).catch(() => {});
  return sockets.length > 0;
}

function socketsOf(folder: StateFolder): string[] {
  try {
    const start = folder.inTemporaryFolder();
    const names = readdirSync(dirname(start)).filter((name) => name.startsWith(`${basename(start)}-`));
    return names.map((name) => join(dirname(start), name));
  } catch {
    return [];
  }
}
