import { chmodSync, rmSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { greet } from "../protocol/greeting.js";
import { refusalFor } from "./system/peer.js";

/** Listens on an owner-only socket in place of any stale one, and greets each caller or turns it away. */
export function listen(path: string, protocol: number, accept: (socket: Socket) => void): Promise<Server> {
  const server = createServer((socket) => {
    const refusal = refusalFor(socket);
    greet(socket, protocol, refusal);
    if (!refusal) accept(socket);
  });
  return new Promise((resolve, reject) => {
    rmSync(path, { force: true });
    server.on("error", reject).listen({ path, backlog: 4096 }, () => {
      chmodSync(path, 0o600);
      resolve(server);
    });
  });
}
