// Finds the engine that serves this caller, starting or replacing it when needed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { clientPlatform } from "../platform/client.js";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Greeting } from "../protocol/greeting.js";
import type { KeeperControl } from "../protocol/keeper.js";
import { ENGINE_PROTOCOL, isNewer, KEEPER_PROTOCOL, VERSION } from "../protocol/version.js";
import { fingerprint, StateFolder } from "../store/folders.js";
import { NODE } from "./node.js";
import { ownMarks } from "./requests.js";
import { connectTo, PATIENCE_MS, type ServerConnection, unresponsive } from "./sockets.js";

/** How often to look while another caller's keeper is starting or stopping, which says nothing to this one. */
const RETRY_MS = 15;

/** Runs `action` on the state folder, or, for a caller outside its keeper's sandbox, on a folder of that caller's own. */
export async function inOwnSandbox<T>(stateDir: string, action: (folder: StateFolder) => Promise<T>): Promise<T> {
  const { sandbox } = clientPlatform;
  const shared = new StateFolder(stateDir);
  shared.checkOwner();
  const own = (): StateFolder => new StateFolder(join(shared.sandboxes, fingerprint(sandbox.identity())));
  if (existsSync(shared.sandboxes) && sandbox.isDetectable() && existsSync(join(own().run, "keeper.sock")))
    return action(own());
  try {
    return await action(shared);
  } catch (error) {
    if (!(error instanceof TermcueError && error.code === "sandboxed" && sandbox.isDetectable())) throw error;
    return action(own());
  }
}

/** With `passive`, it fails where it would otherwise start a keeper. */
export async function dialEngine(folder: StateFolder, passive = false): Promise<ServerConnection> {
  const deadline = Date.now() + PATIENCE_MS;
  let asked = false;
  for (let starts = 0; Date.now() < deadline; ) {
    const engine = await connectTo(folder, "engine");
    if (engine && (asked || !isNewer(VERSION, engine.greeting.version)))
      return requireProtocol(engine, "engine", ENGINE_PROTOCOL);
    engine?.socket.destroy();
    const build = { node: NODE, script: join(import.meta.dirname, "engine.cjs"), version: VERSION };
    asked = (await askKeeper(folder, "start", build)) !== undefined;
    if (asked) continue;
    if (passive) throw new TermcueError("engineUnavailable", "termcue is not running. Any command starts it.");
    if (starts++ > 0) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    // Starting a second costs far more than looking for the first.
    if (starts % 10 === 1) await (await import("./start-keeper.js")).startKeeper(folder);
  }
  throw unresponsive(folder);
}

/** Connects to the running keeper, even one whose state folder was deleted. */
export async function findKeeper(folder: StateFolder): Promise<ServerConnection | undefined> {
  const keeper = await connectTo(folder, "keeper");
  if (keeper) return keeper;
  const restored = await (await import("../store/fallback-socket.js")).requestRestore(folder);
  return restored ? connectTo(folder, "keeper") : undefined;
}

/** Resolves with nothing if no keeper runs, or it goes before it answers. */
export async function askKeeper<M extends keyof KeeperControl>(
  folder: StateFolder,
  method: M,
  params: KeeperControl[M][0],
): Promise<{ result: KeeperControl[M][1] } | undefined> {
  const keeper = await findKeeper(folder);
  if (!keeper) return undefined;
  const older = keeper.greeting.protocol < KEEPER_PROTOCOL;
  if (older && method === "start") return replaceIdle(folder, keeper);
  const { socket } = older ? keeper : requireProtocol(keeper, "keeper", KEEPER_PROTOCOL);
  const closed = new Promise((resolve) => socket.on("close", resolve));
  try {
    const result = await new Channel(socket).request<KeeperControl[M][1]>(method, params);
    if (method === "stop") await closed;
    return { result };
  } catch (error) {
    if (error instanceof TermcueError && error.code === "connectionClosed") return undefined;
    throw error;
  } finally {
    socket.destroy();
  }
}

/** An older keeper cannot run this version's engine. It is stopped, which it refuses while it has programs. */
async function replaceIdle(folder: StateFolder, { socket, greeting }: ServerConnection): Promise<undefined> {
  socket.destroy();
  await askKeeper(folder, "stop", { force: false, marks: ownMarks() }).catch(() => {
    throw mismatch(greeting, "keeper");
  });
  return undefined;
}

function requireProtocol(connection: ServerConnection, server: string, protocol: number): ServerConnection {
  if (connection.greeting.protocol === protocol) return connection;
  connection.socket.destroy();
  throw mismatch(connection.greeting, server);
}

function mismatch({ version, pid }: Greeting, server: string): TermcueError {
  return new TermcueError(
    "versionMismatch",
    `The running ${server} (termcue ${version}, pid ${pid}) speaks another protocol than this termcue (${VERSION}). ` +
      "It and its programs were left running. Use that version, run the newer one's `termcue stop`, " +
      "or set TERMCUE_HOME to another folder.",
  );
}
