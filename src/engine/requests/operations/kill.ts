// Ending terminals.

import { hostname } from "node:os";
import { platform } from "../../../platform/index.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { type ListServices, listed } from "../listing.js";
import type { Operation } from "../operation.js";

export const kill: Operation<"kill"> = ({ terminal }) => terminal.kill();

export const killAll: Operation<"killAll", ListServices> = ({ own }, call, services) => {
  const { owner } = call.caller;
  const chosen = listed(false, call, services).filter(
    (terminal) => !own || terminal.spec.owner === owner || isAbandoned(terminal),
  );
  return Promise.all(chosen.map((terminal) => terminal.kill()));
};

/** Its owner was a process on this host, and that has ended. */
function isAbandoned({ spec }: Terminal): boolean {
  const [pid, host] = spec.owner.split("@");
  return !spec.durable && host === hostname() && platform.processes.isGone(Number(pid));
}
