// What the engine needs of the system.

import type { Socket } from "node:net";
import { closeInheritedDescriptors, sendErrorsTo } from "../keeper/libc.js";
import { Listener } from "../keeper/listen.js";
import { type Brand, originBrand, TERMINAL_BRAND } from "../keeper/system/brands.js";
import { ancestorsOf, callerPid } from "../keeper/system/peer.js";
import { isGone } from "../keeper/system/signals.js";

export type ProcessTag = Brand;

export const platform = {
  utf8Locale: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
  processes: { isGone, ancestorsOf, terminalTag: TERMINAL_BRAND, originTag: originBrand },
  sockets: {
    peerPid: callerPid,
    listener: (path: () => string, protocol: number, accept: (socket: Socket) => void): Listener =>
      new Listener(path, protocol, accept),
  },
  daemon: { closeInheritedDescriptors, sendErrorsTo },
};
