// Starts what a person runs in a pane.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { LaunchRequest } from "../../protocol/requests.js";
import { PERSONAL_SPACE } from "../access.js";
import { type Plan, planLaunch } from "../launch/plan.js";
import type { Context } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";

/** In the first of the directories that is still there, or else in the person's home. */
export function planShell(request: LaunchRequest, folders: (string | undefined)[], { call, folder }: Context): Plan {
  const { callerEnv, umask } = request;
  // A space may be a mere name. Only a directory that can be entered has a "." in it.
  const isThere = (path = ""): boolean => isAbsolute(path) && existsSync(`${path}/.`);
  const cwd = request.cwd ?? [...folders, callerEnv.HOME].find(isThere);
  return planLaunch({ callerEnv, umask, cwd, personal: true }, false, call, folder);
}

export function startOwn({ about, launch }: Plan, prefix: string, { registry }: Context): Promise<Terminal> {
  const name = registry.freshName(PERSONAL_SPACE, prefix);
  return registry.start({ ...about, name, space: PERSONAL_SPACE, unnamed: true }, launch);
}
