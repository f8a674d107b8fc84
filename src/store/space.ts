import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Scope } from "../protocol/requests.js";

/** The git worktree that holds the caller's directory, or else that directory. */
export function spaceOf({ cwd, space }: Scope): string {
  if (space !== undefined) return space;
  const real = existsSync(cwd) ? realpathSync.native(cwd) : cwd;
  for (let folder = real; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return real;
  }
}
