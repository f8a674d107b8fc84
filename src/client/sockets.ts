import { connect, type Socket } from "node:net";
import { errnoOf, TermcueError } from "../protocol/errors.js";
import { type Greeting, readGreeting } from "../protocol/greeting.js";
import type { StateFolder } from "../store/folders.js";
import { viaOption } from "./via.js";

/** This is long enough for a loaded machine to start two Node processes and replay what they hold. */
export const PATIENCE_MS = 20_000;

const NOT_LISTENING = ["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE", "EAGAIN"];

export interface ServerConnection {
  socket: Socket;
  greeting: Greeting;
}

/** Connects to one of a state folder's servers, if it is up. */
export async function connectTo(
  folder: StateFolder,
  server: "keeper" | "engine",
): Promise<ServerConnection | undefined> {
  const socket = connect(folder.socket(server));
  let failure: unknown;
  socket.on("error", (error) => {
    failure = error;
  });
  const timer = setTimeout(() => socket.destroy(unresponsive(folder)), PATIENCE_MS);
  const greeting = await readGreeting(socket)
    .catch((refusal) => {
      socket.destroy();
      throw refusal;
    })
    .finally(() => clearTimeout(timer));
  if (greeting) return { socket, greeting };
  if (!failure || NOT_LISTENING.includes(errnoOf(failure) ?? "")) return undefined;
  throw folder.explain(failure);
}

export function unresponsive(folder: StateFolder, via?: string): TermcueError {
  return new TermcueError(
    "engineUnavailable",
    `termcue does not answer. ${via ? "Run" : `See ${folder.serviceLog}, and run`} \`termcue doctor${viaOption(via)}\`.`,
  );
}
