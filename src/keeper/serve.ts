import { existsSync, openSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Marks } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import { KEEPER_PROTOCOL } from "../protocol/version.js";
import type { StateFolder } from "../store/folders.js";
import { answerRecalls } from "../store/recall.js";
import type { EngineProcess } from "./engine-process.js";
import { Keeper } from "./keeper.js";
import { closeInheritedDescriptors, sendErrorsTo, tryLock } from "./libc.js";
import { Listener } from "./listen.js";
import { originBrand, TERMINAL_BRAND } from "./system/brands.js";
import { liftRestrictions } from "./system/inheritance.js";
import { callerPid } from "./system/peer.js";

/** Becomes the state folder's keeper and takes calls, unless another process is that already. */
export async function serve(folder: StateFolder, engine: EngineProcess): Promise<boolean> {
  closeInheritedDescriptors();
  const lock = join(folder.run, "keeper.lock");
  if (!tryLock(openSync(lock, "a"))) return false;
  // An origin may be the one that starts termcue, whose programs are not all that origin's.
  if (originBrand(folder).read(0)) originBrand(folder).put(0, undefined);
  // Nor does a keeper that was started in another's terminal end with that terminal.
  TERMINAL_BRAND.put(0, undefined);
  for (const pid of [process.pid, engine.pid]) if (pid) liftRestrictions(pid);
  const listener = new Listener(
    () => folder.socket("keeper"),
    KEEPER_PROTOCOL,
    (socket) => {
      const handle = (method: string, params: unknown): unknown => control(keeper, socket, method, params);
      new Channel(socket, { handle, maxIncomingBytes: 64 * KiB });
    },
  );
  const keeper = new Keeper(folder, engine, async () => {
    folder.create();
    if (!existsSync(lock)) tryLock(openSync(lock, "a"));
    if (!existsSync(folder.serviceLog)) sendErrorsTo(folder.serviceLog);
    await listener.listen();
  });
  await listener.listen();
  answerRecalls(folder, () => keeper.recall());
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
