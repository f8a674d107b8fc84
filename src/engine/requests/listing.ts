import { spaceOf } from "../../store/space.js";
import type { Call } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Services } from "./services.js";

export type ListServices = "registry" | "access";

/** The terminals that a caller is shown: those of its space, or all that it may reach. */
export function listed(
  all: boolean | undefined,
  call: Call,
  { registry, access }: Pick<Services, ListServices>,
): Terminal[] {
  const space = spaceOf(call.scope);
  const inSpace = ({ spec, kind }: Terminal): boolean => spec.space === space && kind.type !== "exec";
  return registry
    .all()
    .filter((terminal) => (all || inSpace(terminal)) && access.mayReach(call.caller, terminal) && !terminal.isSpent);
}
