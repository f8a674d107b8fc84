import { quote, TermcueError } from "../../protocol/errors.js";
import type { LaunchRequest } from "../../protocol/requests.js";
import { spaceOf } from "../../store/space.js";
import { type Call, clientIdOf } from "../core/call.js";
import { checkName } from "../core/launch/checks.js";
import { planLaunch } from "../core/launch/plan.js";
import type { TerminalKind } from "../core/terminal/kind.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { checkStart } from "../supervision/access.js";
import type { Services } from "./services.js";

export type StartServices = "registry" | "folder" | "access" | "former" | "relaunches";

/** Starts a terminal, unless one of that name is running or an earlier try of this call started it. */
export async function obtain(
  request: LaunchRequest,
  purpose: "lasting" | "oneShot" | "exec",
  call: Call,
  { registry, folder, access, former, relaunches }: Pick<Services, StartServices>,
): Promise<Terminal> {
  if (request.name !== undefined) checkName(request.name);
  const oneShot = purpose !== "lasting";
  const space = spaceOf(call.scope);
  checkStart(space);
  const retried = call.earlier.started;
  if (retried) access.requireReach(call.caller, retried);
  const lookUp = (): Terminal | undefined =>
    request.name === undefined ? undefined : registry.named(space, request.name);
  if (lookUp()?.killing) await lookUp()?.killing;
  const named = lookUp();
  if (named && !access.mayReach(call.caller, named) && !access.mayReplace(named))
    throw new TermcueError(
      "accessDenied",
      `The name ${quote(named.spec.name)} belongs to a terminal that is not this agent's. Choose another.`,
    );
  const existing = retried ?? (named?.ended ? undefined : named);
  if (existing && !retried && oneShot) {
    const message = `A program is running in ${quote(existing.spec.name)}. Choose another name, or kill that terminal.`;
    throw new TermcueError("nameInUse", message);
  }
  if (existing) return existing.started.then(() => existing);
  const { spec, launch } = planLaunch(request, oneShot, call, folder);
  const { caller } = call;
  const type = purpose === "exec" ? "exec" : "unnamed";
  const kind: TerminalKind =
    request.name === undefined
      ? { type, openedBy: caller.principal, endsWith: caller.tied ? clientIdOf(caller) : undefined }
      : { type: "named", openedBy: caller.principal };
  const name =
    request.name ?? registry.freshName(space, purpose === "exec" ? "exec" : "run", (each) => former.has(space, each));
  if (purpose !== "exec") relaunches.remember(spec, request);
  return registry.start({ ...spec, name, space, kind }, launch);
}
