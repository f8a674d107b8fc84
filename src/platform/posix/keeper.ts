import type { KeeperPlatform } from "../types/keeper.js";
import { tryLock } from "./descriptors.js";
import { liftRestrictions } from "./inheritance.js";
import { cFunction } from "./libc.js";
import { type KeeperParts, PosixPtySystem } from "./pty-system.js";

const schedYield = cFunction("int sched_yield()");

export function posixKeeper(parts: KeeperParts): KeeperPlatform {
  return {
    tryLock,
    liftRestrictions: (pid) => liftRestrictions(parts.inheritable, pid),
    yieldCore: () => void schedYield(),
    openPtySystem: (onOrphanExit) => new PosixPtySystem(parts, onOrphanExit),
  };
}
