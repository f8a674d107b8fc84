import { accessSync, constants } from "node:fs";
import { join } from "node:path";

/** Set by .ci/run, which installs every program, and where tests may change the system and undo it. */
export const complete = process.env.TERMCUE_TEST_COMPLETE === "1";

/** The system's own folders come first, ahead of version managers' shims, which are slow and depend on HOME. */
const FOLDERS = ["/usr/bin", "/bin", "/usr/sbin", "/sbin", ...(process.env.PATH ?? "").split(":")];

export function findProgram(name) {
  return FOLDERS.map((folder) => (name.startsWith("/") ? name : join(folder, name))).find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** Skips the test, naming what is missing; in a complete run that is a failure. */
export function skipWithout(context, present, what) {
  if (present) return;
  if (complete) throw new Error(`A complete run needs ${what}`);
  context.skip(`needs ${what}`);
}
