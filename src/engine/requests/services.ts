import type { KeeperStatus } from "../../protocol/keeper.js";
import type { StateFolder } from "../../store/folders.js";
import type { Registry } from "../core/registry.js";
import type { FolderRepair } from "../persistence/folder-repair.js";
import type { FormerTerminals } from "../persistence/former-terminals.js";
import type { KeeperStorage } from "../persistence/keeper-map.js";
import { AccessControl } from "../supervision/access.js";
import { Approvals } from "../supervision/approvals.js";
import { Origins } from "../supervision/origins.js";
import { Principals } from "../supervision/principals.js";
import { Replays } from "../tasks/replays.js";
import { Tasks } from "../tasks/tasks.js";
import { LayoutFile } from "../workspace/layout-file.js";
import { Monitor } from "../workspace/monitor.js";
import { Panes } from "../workspace/panes.js";
import { Viewers } from "../workspace/viewers.js";
import { Disconnects } from "./disconnects.js";
import { ExecSessions } from "./exec-sessions.js";
import { Relaunches } from "./relaunches.js";

/** The parts of the engine that requests work with. */
export interface Services {
  folder: StateFolder;
  keeperStatus: KeeperStatus;
  registry: Registry;
  repair: FolderRepair;
  former: FormerTerminals;
  relaunches: Relaunches;
  origins: Origins;
  principals: Principals;
  access: AccessControl;
  approvals: Approvals;
  panes: Panes;
  viewers: Viewers;
  monitor: Monitor;
  tasks: Tasks;
  replays: Replays;
  execSessions: ExecSessions;
  disconnects: Disconnects;
}

/** Call it once the registry has every terminal. */
export function createServices(
  base: Pick<Services, "folder" | "keeperStatus" | "registry" | "repair" | "former">,
  storage: KeeperStorage,
  bootId: string,
): Services {
  const { folder, keeperStatus, registry } = base;
  const origins = new Origins(folder, storage, registry);
  const access = new AccessControl(origins);
  const panes = new Panes(new LayoutFile(folder, storage), bootId, registry, origins);
  return {
    ...base,
    origins,
    principals: new Principals(folder, keeperStatus.pid, registry, origins),
    access,
    relaunches: new Relaunches(storage, registry, base.former, origins),
    approvals: new Approvals(origins),
    panes,
    viewers: new Viewers(access, registry),
    monitor: new Monitor(registry),
    tasks: new Tasks(storage, registry, origins, panes),
    replays: new Replays(storage, origins),
    execSessions: new ExecSessions(registry, access),
    disconnects: new Disconnects(registry),
  };
}
