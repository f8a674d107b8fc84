// The keeper's process. It tells the caller that started it how that went, in one line of JSON on standard output.
import { openSync, writeSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Channel } from "../protocol/channel.js";
import { TermcueError } from "../protocol/errors.js";
import type { Marks } from "../protocol/keeper.js";
import { KiB } from "../protocol/limits.js";
import { KEEPER_PROTOCOL, VERSION } from "../protocol/version.js";
import { StateFolder } from "../store/folders.js";
import { Keeper } from "./keeper.js";
import { closeInheritedDescriptors, tryLock } from "./libc.js";
import { listen } from "./listen.js";
import { loadPty } from "./spawn.js";
import { originBrand } from "./system/brands.js";
import { callerPid } from "./system/peer.js";

const folder = new StateFolder(process.argv[2] as string);

async function main(): Promise<void> {
  process.umask(0o077);
  closeInheritedDescriptors();
  if (!tryLock(openSync(join(folder.run, "keeper.lock"), "a"))) finish({});
  // An origin may be the one that starts termcue, whose programs are not all that origin's.
  if (originBrand(folder).read(0)) originBrand(folder).put(0, undefined);
  const keeper = new Keeper(folder);
  const own = { node: process.execPath, script: join(import.meta.dirname, "engine.cjs"), version: VERSION };
  // Started now, since it takes longest. Whoever asks for it hears of a failure.
  Promise.resolve(keeper.control.start(own, process.pid)).catch(() => {});
  await loadPty();
  await listen(folder.socket("keeper"), KEEPER_PROTOCOL, (socket) => {
    new Channel(socket, {
      handle: (method, params) => control(keeper, socket, method, params),
      maxIncomingBytes: 64 * KiB,
    });
  });
  // A fault in one request must not take every program down with it.
  process.on("uncaughtException", (error) => console.error(error));
  process.stderr.on("error", () => {});
  writeSync(1, "{}\n");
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

function finish(outcome: object): never {
  writeSync(1, `${JSON.stringify(outcome)}\n`);
  process.exit(0);
}

main().catch((error) => finish({ error: folder.explain(error) }));
