import { parentLookupByPs } from "../portable/inspector.js";
import { NO_TAG, posixDaemon } from "../posix/daemon.js";

export const macosDaemon = posixDaemon({
  utf8Locale: "en_US.UTF-8",
  parentLookup: parentLookupByPs,
  terminalTag: NO_TAG,
  originTag: () => NO_TAG,
});
