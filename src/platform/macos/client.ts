import { PORTABLE_REMEDIES } from "../portable/remedies.js";
import { posixClient, runDesktopProgram } from "../posix/client.js";
import type { ClientPlatform } from "../types/client.js";

const NOTIFY = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

export const macosClient: ClientPlatform = {
  ...posixClient,
  sandbox: { isDetectable: () => false, identity: () => "" },
  notify: (title, body) => runDesktopProgram("osascript", ["-e", NOTIFY, "--", title, body]),
  remediesFor: () => PORTABLE_REMEDIES,
};
