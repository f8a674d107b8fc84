import { quote, TermcueError } from "../../protocol/errors.js";
import type { TerminalRef } from "../../protocol/requests.js";
import { spaceOf } from "../../store/space.js";
import type { Call } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Services } from "./services.js";

/** The terminal that a request names. With `findsKilled`, that may be one which was killed or replaced. */
export function findTerminal(
  named: TerminalRef,
  findsKilled: boolean,
  call: Call,
  services: Pick<Services, "registry" | "access" | "former">,
): Terminal {
  const { registry, access, former } = services;
  const { name, id, previous } = named;
  const mayReach = (each: Terminal): boolean => access.mayReach(call.caller, each);
  const space = id === undefined ? spaceOf(call.scope) : undefined;
  const current = space !== undefined && registry.named(space, name);
  if (current && !previous) return current;
  const killed = space === undefined ? undefined : former.find(space, name, previous && !current ? 1 : 0);
  if (killed && mayReach(killed)) {
    if (!findsKilled) {
      const next = "Read its log, restart it, or open it again.";
      throw new TermcueError(
        "terminalNotFound",
        `No terminal is named ${quote(name)} any more: it was killed, or ended with its caller. ${next}`,
      );
    }
    // All of an earlier run is new to whoever asks for it.
    if (previous) killed.cursors.edit((state) => Object.assign(state, { read: undefined }));
    return killed;
  }
  if (previous)
    throw new TermcueError("terminalNotFound", `No earlier run of ${quote(name)} is kept. Read the last one.`);
  return registry.find(named, call.scope, mayReach);
}
