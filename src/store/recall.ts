// How a keeper is found after its state folder was deleted: it has a second socket outside, and makes the folder again
// when anyone connects to that. Where /tmp cannot be used, there is no such way.
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { errnoOf } from "../protocol/errors.js";
import type { StateFolder } from "./folders.js";

/** A keeper that does not answer by then is stopped or stuck. */
const RECALL_MS = 10_000;

export function answerRecalls(folder: StateFolder, restore: () => Promise<void>): void {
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
    // See above.
  }
}

/** Resolves once any keeper of this folder has restored it, with whether there may be one. */
export async function recallKeeper(folder: StateFolder): Promise<boolean> {
  const sockets = socketsOf(folder);
  await Promise.all(
    sockets.map((path) => {
      const socket = connect(path)
        .resume()
        .setTimeout(RECALL_MS, () => socket.destroy());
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
