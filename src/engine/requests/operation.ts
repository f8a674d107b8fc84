import type { Method, Params } from "../../protocol/requests.js";
import type { Results } from "../../protocol/results.js";
import type { Call } from "../core/call.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Services } from "./services.js";

/** A request that names a terminal gets it, found and checked, in place of the name. */
type Resolved<M extends Method> =
  Params<M> extends { terminal: unknown } ? Omit<Params<M>, "terminal"> & { terminal: Terminal } : Params<M>;

/**
 * The handler of a request that protocol/requests.ts declares. `Uses` names the services that it gets. Its parameters
 * and its caller's access have been checked, and `call.earlier` says what an earlier try has done.
 */
export type Operation<M extends Method, Uses extends keyof Services = never> = (
  params: Resolved<M>,
  call: Call,
  services: Pick<Services, Uses>,
) => Results[M] | Promise<Results[M]>;
