import { parentLookupByPs } from "../portable/inspector.js";
import { NO_TAG, posixDaemon } from "../posix/daemon.js";
import { isInOwnSandbox } from "./confinement.js";
import { statOf, usesProc } from "./proc.js";
import { originTag, TERMINAL_TAG } from "./tags.js";

const utf8Locale = "C.UTF-8";

export const linuxDaemon = posixDaemon(
  usesProc()
    ? {
        utf8Locale,
        parentLookup: () => (pid) => statOf(pid)?.parent,
        terminalTag: TERMINAL_TAG,
        originTag,
        isInOwnSandbox,
      }
    : { utf8Locale, parentLookup: parentLookupByPs, terminalTag: NO_TAG, originTag: () => NO_TAG },
);
