import { TermcueError } from "../../protocol/errors.js";
import { noOrigin, staleOrigin } from "../../protocol/tasks.js";
import type { Caller } from "../core/call.js";
import { nobodyToAsk } from "../supervision/approvals.js";
import type { Origin, Origins } from "../supervision/origins.js";
import type { TaskServices } from "./services.js";

/** The caller's origin, if the person has allowed it tasks. Its first request asks them. */
export function requireGrant(
  secret: string | undefined,
  caller: Caller,
  { origins, principals, viewers }: TaskServices,
): Origin {
  const id = principals.originNamedBy(caller);
  if (id === undefined || caller.principal?.task) throw noOrigin();
  origins.endThoseGone();
  const origin = origins.get(id);
  if (!origin || origin.secret !== secret) throw staleOrigin();
  // A credential is of no use inside another origin.
  if (caller.principal?.origin !== id) throw noOrigin();
  if (origin.grant === "granted") return origin;
  if (origin.grant === "denied" || origin.grant === "revoked") throw refusal(origin.grant);
  if (origin.grant === "unasked") origins.save({ ...origin, grant: "asking" });
  if (!viewers.canAnswer) throw nobodyToAsk("for permission", "try again");
  const message =
    "The person is being asked, in termcue's page or hub. Tell them so, and run `list` once they have answered.";
  throw new TermcueError("permissionRequired", message);
}

/** For a request that has waited. */
export function requireStillGranted({ grantee }: { grantee: string }, origins: Origins): void {
  const grant = origins.grantOf(grantee);
  if (grant === "granted") return;
  if (grant === "revoked") throw refusal(grant);
  throw new TermcueError("cancelled", "The agent's grant ended while this request waited, so it did nothing. Stop.");
}

function refusal(grant: "denied" | "revoked"): TermcueError {
  const code = grant === "denied" ? "permissionDenied" : "permissionRevoked";
  return new TermcueError(code, `The person has ${grant} this agent's access. Stop, and do not work around it.`);
}
