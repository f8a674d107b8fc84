import { once } from "node:events";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { TermcueError } from "../../protocol/errors.js";
import { greet } from "../../protocol/greeting.js";
import { SANDBOX_REMEDY } from "../types/client.js";
import type { Listener } from "../types/daemon.js";

/** A Unix socket that greets each caller, or refuses one whose programs would run outside its sandbox. */
export class UnixListener implements Listener {
  private server: Server | undefined;

  constructor(
    private readonly path: () => string,
    private readonly protocol: number,
    private readonly mayServe: (socket: Socket) => boolean,
    private readonly accept: (socket: Socket) => void,
  ) {}

  async listen(): Promise<void> {
    const path = this.path();
    if (this.server && existsSync(path)) return;
    this.server?.close();
    rmSync(path, { force: true });
    this.server = createServer((socket) => {
      const refusal = this.mayServe(socket) ? undefined : sandboxed();
      greet(socket, this.protocol, refusal);
      if (!refusal) this.accept(socket);
    });
    await once(this.server.listen({ path, backlog: 4096 }), "listening");
    chmodSync(path, 0o600);
  }
}

function sandboxed(): TermcueError {
  return new TermcueError(
    "sandboxed",
    `This process is not in the same sandbox as termcue's keeper. ${SANDBOX_REMEDY}`,
  );
}
