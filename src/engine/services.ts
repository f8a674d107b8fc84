import type { KeeperStatus } from "../protocol/keeper.js";
import type { Method, Params, Results } from "../protocol/requests.js";
import type { StateFolder } from "../store/folders.js";
import { Access } from "./access.js";
import type { Call } from "./call.js";
import type { FolderRepair } from "./folder-repair.js";
import type { KeeperLink } from "./keeper-link.js";
import { Origins } from "./origins/origins.js";
import { Questions } from "./origins/questions.js";
import { Standing } from "./origins/standing.js";
import { Monitor } from "./people/monitor.js";
import { Viewers } from "./people/viewers.js";
import type { Registry } from "./registry.js";
import type { Saver } from "./saver.js";
import { Sessions } from "./sessions.js";
import { Replays } from "./tasks/replays.js";
import { Tasks } from "./tasks/tasks.js";
import type { Terminal } from "./terminal/terminal.js";
import { Ties } from "./ties.js";
import { LayoutFile } from "./workspace/layout-file.js";
import { Panes } from "./workspace/panes.js";

/** The parts of the engine that recovery needs. */
interface Core {
  folder: StateFolder;
  keeper: KeeperLink;
  keeperStatus: KeeperStatus;
  registry: Registry;
  saver: Saver;
  repair: FolderRepair;
}

/** The parts of the engine that operations work with. */
export interface Services extends Core {
  sessions: Sessions;
  ties: Ties;
  viewers: Viewers;
  monitor: Monitor;
  access: Access;
  standing: Standing;
  origins: Origins;
  questions: Questions;
  panes: Panes;
  tasks: Tasks;
  replays: Replays;
}

/** Call it once the registry has every terminal. */
export function assemble(core: Core, bootId: string): Services {
  const { folder, keeper, keeperStatus, registry } = core;
  const origins = new Origins(folder, keeper, registry, core.saver);
  const access = new Access(origins);
  const panes = new Panes(new LayoutFile(folder, keeper), bootId, registry, origins);
  return {
    ...{ ...core, origins, access, panes },
    sessions: new Sessions(registry, access),
    ties: new Ties(registry),
    viewers: new Viewers(access, keeper, core.saver),
    monitor: new Monitor(registry, keeper),
    standing: new Standing(folder, keeperStatus.pid, registry, origins),
    questions: new Questions(origins, registry),
    tasks: new Tasks(keeper, registry, origins, panes),
    replays: new Replays(keeper, registry, origins),
  };
}

export type Context = Services & { call: Call };

/** A request that names a terminal gets it, found and checked, in place of the name. */
export type Resolved<M extends Method> =
  Params<M> extends { terminal: unknown } ? Omit<Params<M>, "terminal"> & { terminal: Terminal } : Params<M>;

export type Operation<M extends Method> = (params: Resolved<M>, context: Context) => Results[M] | Promise<Results[M]>;
