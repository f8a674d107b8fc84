// The entry point for the keeper, which alone starts programs. It loads koffi and node-pty.
import { linuxKeeper } from "./linux/keeper.js";
import { macosKeeper } from "./macos/keeper.js";
import type { KeeperPlatform } from "./types/keeper.js";

export const keeperPlatform: KeeperPlatform = process.platform === "darwin" ? macosKeeper : linuxKeeper;
