import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { execute } from "./place.mjs";

const VERSION = "0.11.0";
const CACHE = fileURLToPath(new URL(`../.cache/tuistory-${VERSION}`, import.meta.url));

/** A session of tuistory's library, which is its quickest interface and starts no daemon. It is too large to be a dependency. */
export async function launchTuistory({ dir, defer }, [command, ...args]) {
  const entry = join(CACHE, "node_modules/tuistory/dist/index.js");
  if (!existsSync(entry))
    await execute("npm", ["install", "--prefix", CACHE, "--ignore-scripts", `tuistory@${VERSION}`]);
  const { launchTerminal } = await import(pathToFileURL(entry));
  const session = await launchTerminal({ command, args, cwd: dir, cols: 120, rows: 40 });
  defer(() => session.close());
  return { session, note: `tuistory ${VERSION}.` };
}
