// Starts what a person runs in a pane.

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { LaunchRequest } from "../../protocol/requests.js";
import type { StateFolder } from "../../store/folders.js";
import type { Call } from "../core/call.js";
import { type Plan, planLaunch } from "../core/launch/plan.js";
import type { Registry } from "../core/registry.js";
import type { TerminalKind } from "../core/terminal/kind.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { PERSONAL_SPACE } from "../supervision/access.js";

/** In the first of the directories that is still there, or else in the person's home. */
export function planShell(
  request: LaunchRequest,
  folders: (string | undefined)[],
  call: Call,
  folder: StateFolder,
): Plan {
  const { callerEnv, umask } = request;
  // A space may be a mere name. Only a directory that can be entered has a "." in it.
  const isThere = (path = ""): boolean => isAbsolute(path) && existsSync(`${path}/.`);
  const cwd = request.cwd ?? [...folders, callerEnv.HOME].find(isThere);
  return planLaunch({ callerEnv, umask, cwd, personal: true }, false, call, folder);
}

export function startPersonal(
  { spec, launch }: Plan,
  kind: Extract<TerminalKind, { type: "personalShell" | "agentHost" }>,
  registry: Registry,
): Promise<Terminal> {
  const name = registry.freshName(PERSONAL_SPACE, kind.type === "agentHost" ? "agent" : "shell");
  return registry.start({ ...spec, name, space: PERSONAL_SPACE, kind }, launch);
}
