import type { StateFolder } from "../../store/folders.js";
import type { Registry } from "../core/registry.js";
import type { Approvals } from "../supervision/approvals.js";
import type { Origins } from "../supervision/origins.js";
import type { Principals } from "../supervision/principals.js";
import type { Panes } from "../workspace/panes.js";
import type { Viewers } from "../workspace/viewers.js";
import type { Tasks } from "./tasks.js";

/** The parts of the engine that tasks' requests work with. */
export interface TaskServices {
  folder: StateFolder;
  registry: Registry;
  origins: Origins;
  principals: Principals;
  approvals: Approvals;
  panes: Panes;
  viewers: Viewers;
  tasks: Tasks;
}
