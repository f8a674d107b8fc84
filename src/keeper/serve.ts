import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { platform } from "../platform/index.js";
import { keeperPlatform } from "../platform/keeper.js";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Marks } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import { KEEPER_PROTOCOL } from "../protocol/version.js";
import { serveFallbackSocket } from "../store/fallback-socket.js";
import type { StateFolder } from "../store/folders.js";
import type { EngineProcess } from "./engine-process.js";
import { Keeper } from "./keeper.js";

/** Becomes the state folder's keeper and takes calls, unless another process is that already. */
export async function serve(folder: StateFolder, engine: EngineProcess): Promise<boolean> {
  const { daemon, processes, sockets } = platform;
  daemon.closeInheritedDescriptors();
  const lock = join(folder.run, "keeper.lock");
  if (!keeperPlatform.tryLock(lock)) return false;
  // If an origin started termcue, its tag must not pass to every caller's programs.
  const originTag = processes.originTag(folder);
  if (originTag.read(0)) originTag.put(0, undefined);
  // A keeper that was started in another keeper's terminal must not end with that terminal.
  processes.terminalTag.put(0, undefined);
  for (const pid of [process.pid, engine.pid]) if (pid) keeperPlatform.liftRestrictions(pid);
  const listener = sockets.listener(
    () => folder.socket("keeper"),
    KEEPER_PROTOCOL,
    (socket) => {
      const handle = (method: string, params: unknown): unknown => control(keeper, socket, method, params);
      new Channel(socket, { handle, maxIncomingBytes: 64 * KiB });
    },
  );
  const keeper = new Keeper(folder, engine, async () => {
    folder.create();
    if (!existsSync(lock)) keeperPlatform.tryLock(lock);
    if (!existsSync(folder.serviceLog)) daemon.sendErrorsTo(folder.serviceLog);
    await listener.listen();
  });
  await listener.listen();
  serveFallbackSocket(folder, () => keeper.restoreForCaller());
  return true;
}

function control(keeper: Keeper, socket: Socket, method: string, params: unknown): unknown {
  const { node, script, version, force, marks }: Record<string, unknown> = Object(params);
  if (method === "stop")
    return keeper.control.stop({ force: force === true, marks: marks as Marks }, platform.sockets.peerPid(socket));
  if (method === "start" && typeof node === "string" && typeof script === "string" && typeof version === "string") {
    return keeper.control.start({ node, script, version }, platform.sockets.peerPid(socket));
  }
  throw new TermcueError("invalidRequest", "The keeper takes only start and stop. Send other requests to the engine.");
}
