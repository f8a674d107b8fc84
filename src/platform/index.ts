// The entry point for the two daemons, the engine and the keeper. It loads koffi, but not node-pty.
import { linuxDaemon } from "./linux/daemon.js";
import { macosDaemon } from "./macos/daemon.js";
import type { DaemonPlatform } from "./types/daemon.js";

export type { ProcessTag } from "./types/daemon.js";

export const platform: DaemonPlatform = process.platform === "darwin" ? macosDaemon : linuxDaemon;
