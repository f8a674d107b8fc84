// `termcue web`: serves the workspace to a browser on this machine.
import { once } from "node:events";
import { createServer, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { WebSocketServer } from "ws";
import type { Client } from "../client/client.js";
import { errnoOf, TermcueError } from "../protocol/errors.js";
import { LIMITS } from "../protocol/limits.js";
import { Viewer } from "../viewer/viewer.js";
import { Auth, HOST } from "./auth.js";
import { BrowserConnection } from "./browser-connection.js";
import { serveFiles } from "./files.js";
import { openBrowser } from "./opener.js";

/** Resolves with the link once it listens, and goes on serving until a signal ends the process. */
export async function serve({ stateDir, scope }: Client, port: number, open: boolean): Promise<string> {
  if (port > 65535) throw new TermcueError("invalidRequest", "A port is at most 65535. Name another, or none.");
  const target = { stateDir, ...scope };
  // The engine refuses the layout to whatever runs inside an origin or a task.
  const viewer = new Viewer(target);
  await viewer.snapshot().finally(() => viewer.close());

  const server = createServer().listen(port, HOST);
  await once(server, "listening").catch((error) => {
    const cause = `Cannot listen on port ${port} (${errnoOf(error)})`;
    throw new TermcueError("invalidRequest", `${cause}. Name another, or leave out --port for any free one.`);
  });
  const auth = new Auth((server.address() as AddressInfo).port);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.requestBytes });
  sockets.on("connection", (socket) => new BrowserConnection(socket, target));
  server.on("request", serveFiles(auth)).on("upgrade", (request, stream, head) => {
    const foreign = auth.isForeign(request) || !request.headers.origin;
    const refusal = foreign ? 403 : auth.mayConnect(request) ? undefined : 401;
    if (!refusal) return sockets.handleUpgrade(request, stream, head, (socket) => sockets.emit("connection", socket));
    stream.on("error", () => {}).end(`HTTP/1.1 ${refusal} ${STATUS_CODES[refusal]}\r\nConnection: close\r\n\r\n`);
  });

  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
  if (open) sockets.once("connection", openBrowser(auth.link));
  return auth.link;
}
