import { once } from "node:events";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { greet } from "../protocol/greeting.js";
import { refusalFor } from "./system/peer.js";

/** An owner-only socket that greets each caller or turns it away. */
export class Listener {
  private server: Server | undefined;

  constructor(
    private readonly path: () => string,
    private readonly protocol: number,
    private readonly accept: (socket: Socket) => void,
  ) {}

  /** Takes the place of a stale socket. Called again, it makes the socket anew if that was deleted. */
  async listen(): Promise<void> {
    const path = this.path();
    if (this.server && existsSync(path)) return;
    this.server?.close();
    rmSync(path, { force: true });
    this.server = createServer((socket) => {
      const refusal = refusalFor(socket);
      greet(socket, this.protocol, refusal);
      if (!refusal) this.accept(socket);
    });
    await once(this.server.listen({ path, backlog: 4096 }), "listening");
    chmodSync(path, 0o600);
  }
}
