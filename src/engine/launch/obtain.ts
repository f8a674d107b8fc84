import { quote, TermcueError } from "../../protocol/errors.js";
import type { LaunchRequest } from "../../protocol/requests.js";
import { spaceOf } from "../../store/space.js";
import { checkStart } from "../access.js";
import type { Context } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import { checkName } from "./checks.js";
import { planLaunch } from "./plan.js";

/** Starts a terminal, unless one of that name is running or an earlier try of this call started it. */
export async function obtain(
  request: LaunchRequest,
  kind: "lasting" | "oneShot" | "exec",
  { call, registry, folder, access }: Context,
): Promise<Terminal> {
  if (request.name !== undefined) checkName(request.name);
  const oneShot = kind !== "lasting";
  const space = spaceOf(call.scope);
  checkStart(space);
  const retried = registry.startedBy(call);
  if (retried) access.requireReach(call.caller, retried);
  const lookUp = (): Terminal | undefined =>
    request.name === undefined ? undefined : registry.named(space, request.name);
  if (lookUp()?.dying) await lookUp()?.dying;
  const named = lookUp();
  if (named && !access.mayReach(call.caller, named) && !access.mayReplace(named))
    throw new TermcueError(
      "accessDenied",
      `The name ${quote(named.about.name)} belongs to a terminal that is not this agent's. Choose another.`,
    );
  const existing = retried ?? (named?.ended ? undefined : named);
  if (existing && !retried && oneShot) {
    const message = `A program is running in ${quote(existing.about.name)}. Choose another name, or kill that terminal.`;
    throw new TermcueError("nameInUse", message);
  }
  if (existing) return existing.started.then(() => existing);
  const { about, launch } = planLaunch(request, oneShot, call, folder);
  const unnamed = request.name === undefined;
  const name = request.name ?? registry.freshName(space, kind === "exec" ? "exec" : "run");
  const tiedTo = unnamed && call.caller.tied ? (call.caller.link ?? call.caller.pid) : undefined;
  return registry.start({ ...about, name, space, unnamed, exec: kind === "exec" || undefined, tiedTo }, launch);
}
