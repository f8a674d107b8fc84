import { openSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Marks } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import { KEEPER_PROTOCOL } from "../protocol/version.js";
import type { StateFolder } from "../store/folders.js";
import type { EngineProcess } from "./engine-process.js";
import { Keeper } from "./keeper.js";
import { closeInheritedDescriptors, tryLock } from "./libc.js";
import { listen } from "./listen.js";
import { originBrand } from "./system/brands.js";
import { callerPid } from "./system/peer.js";

/** Becomes the state folder's keeper and takes calls, unless another process is that already. */
export async function serve(folder: StateFolder, engine: EngineProcess): Promise<boolean> {
  closeInheritedDescriptors();
  if (!tryLock(openSync(join(folder.run, "keeper.lock"), "a"))) return false;
  // An origin may be the one that starts termcue, whose programs are not all that origin's.
  if (originBrand(folder).read(0)) originBrand(folder).put(0, undefined);
  const keeper = new Keeper(folder, engine);
  await listen(folder.socket("keeper"), KEEPER_PROTOCOL, (socket) => {
    new Channel(socket, {
      handle: (method, params) => control(keeper, socket, method, params),
      maxIncomingBytes: 64 * KiB,
    });
  });
  return true;
}

function control(keeper: Keeper, socket: Socket, method: string, params: unknown): unknown {
  const { node, script, version, force, marks }: Record<string, unknown> = Object(params);
  if (method === "stop")
    return keeper.control.stop({ force: force === true, marks: marks as Marks }, callerPid(socket));
  if (method === "start" && typeof node === "string" && typeof script === "string" && typeof version === "string") {
    return keeper.control.start({ node, script, version }, callerPid(socket));
  }
  throw new TermcueError("invalidRequest", "The keeper takes only start and stop. Send other requests to the engine.");
}
