import type { KeeperStatus } from "../protocol/keeper.js";
import type { Method, Params, Results } from "../protocol/requests.js";
import type { StateFolder } from "../store/folders.js";
import type { Call } from "./call.js";
import type { KeeperLink } from "./keeper-link.js";
import type { Audience } from "./people/audience.js";
import type { Monitor } from "./people/monitor.js";
import type { Registry } from "./registry.js";
import type { Saver } from "./saver.js";
import type { Sessions } from "./sessions.js";
import type { Terminal } from "./terminal/terminal.js";
import type { Ties } from "./ties.js";

/** The parts of the engine that operations work with. */
export interface Services {
  folder: StateFolder;
  keeper: KeeperLink;
  keeperStatus: KeeperStatus;
  registry: Registry;
  saver: Saver;
  sessions: Sessions;
  audience: Audience;
  monitor: Monitor;
  ties: Ties;
}

export type Context = Services & { call: Call };

/** A request that names a terminal gets it, found and checked, in place of the name. */
export type Resolved<M extends Method> =
  Params<M> extends { terminal: unknown } ? Omit<Params<M>, "terminal"> & { terminal: Terminal } : Params<M>;

export type Operation<M extends Method> = (params: Resolved<M>, context: Context) => Results[M] | Promise<Results[M]>;
