import { PortableInspector, reasonWithoutProc } from "../portable/inspector.js";
import { NO_TAG } from "../posix/daemon.js";
import { NICENESS } from "../posix/inheritance.js";
import { posixKeeper } from "../posix/keeper.js";
import { kqueueWatcher } from "./kqueue.js";

export const macosKeeper = posixKeeper({
  createInspector: () => new PortableInspector(reasonWithoutProc()),
  exits: kqueueWatcher,
  inheritable: { attributes: [NICENESS] },
  terminalTag: NO_TAG,
});
