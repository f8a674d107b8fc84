import { TermcueError } from "../protocol/errors.js";

/** Each way into termcue calls this first: the command line, `connect()` and the Pi extension. */
export function refuseWindows(): void {
  if (process.platform === "win32")
    throw new TermcueError("unsupportedPlatform", "termcue does not run on native Windows. Install and run it in WSL.");
}
