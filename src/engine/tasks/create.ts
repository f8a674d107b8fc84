// create-tab and split.

import { randomUUID } from "node:crypto";
import { isAbsolute, normalize } from "node:path";
import { quote, TermcueError } from "../../protocol/errors.js";
import { KiB } from "../../protocol/limits.js";
import type { LaunchRequest, TaskRequest } from "../../protocol/requests.js";
import { ORIGIN_VARIABLE, TASK_LIMITS } from "../../protocol/tasks.js";
import { fingerprint, type StateFolder } from "../../store/folders.js";
import type { Call } from "../core/call.js";
import { type Plan, planLaunch } from "../core/launch/plan.js";
import type { TerminalKind } from "../core/terminal/kind.js";
import type { Origin } from "../supervision/origins.js";
import { granteeOf } from "../supervision/origins.js";
import type { Target } from "../workspace/arrangement.js";
import type { TaskServices } from "./services.js";
import type { TaskRecord } from "./tasks.js";

type Creation = Extract<TaskRequest, { op: "create-tab" | "split" }>;

export async function create(
  request: Creation,
  caller: LaunchRequest | undefined,
  origin: Origin,
  call: Call,
  services: TaskServices,
): Promise<TaskRecord> {
  const { tasks, panes, registry, folder } = services;
  const own = tasks.of(origin);
  const earlier = tasks.get(call.earlier.task ?? "");
  if (earlier) return earlier;
  panes.reconcile();
  const { workspace } = panes.arrangement.require(origin.pane);
  const { space } = workspace;
  const target = request.op === "split" ? besideAnchor(request, origin, services) : { space };
  const { spec, launch } = plan(request, caller, call, folder);
  if (own.filter(({ controller }) => controller !== "finished").length >= TASK_LIMITS.live)
    throw new TermcueError(
      "resourceLimit",
      `${TASK_LIMITS.live} tasks are live, which is the limit. Let some finish, or close them.`,
    );

  const [id, pane] = [randomUUID(), randomUUID()];
  panes.add({ id: pane, terminal: spec.id, cwd: spec.cwd, revives: true }, target);
  const task: TaskRecord = {
    id,
    createdBy: call.key,
    grantee: granteeOf(origin),
    originName: origin.name,
    terminal: spec.id,
    pane,
    tab: panes.arrangement.require(pane).tab.id,
    workspace: workspace.id,
    policy: request.policy,
    revision: 0,
    state: "creating",
    controller: "agent",
    exitCode: null,
    textHash: fingerprint(""),
  };
  const name = registry.freshName(space, "task");
  const kind: TerminalKind = { type: "task", origin: origin.id, taskId: id };
  await tasks
    .start(task, () => registry.start({ ...spec, name, space, kind }, launch))
    .catch((error) => {
      const { code, message } = TermcueError.from(error);
      if (code === "resourceLimit") throw error;
      throw new TermcueError(code === "commandNotFound" ? "invalidLaunchRequest" : "surfaceCreationFailed", message);
    });
  if (request.focus && panes.arrangement.locationOf(pane)) panes.bringForward(pane, true);
  return task;
}

function besideAnchor(
  request: Extract<Creation, { op: "split" }>,
  origin: Origin,
  { tasks, panes }: TaskServices,
): Target {
  const { anchorPane: beside = origin.pane, direction: side, ratio: share } = request;
  const remedy = "Anchor on the originPaneID or on a task's paneID, as `list` gives them.";
  if (!panes.byId.has(beside)) throw new TermcueError("targetNotFound", `There is no such pane. ${remedy}`);
  if (beside !== origin.pane && !tasks.of(origin).some(({ pane }) => pane === beside))
    throw new TermcueError("targetNotOwned", `That pane is not this agent's. ${remedy}`);
  return { beside, side, share };
}

function plan({ argv, cwd }: Creation, caller: LaunchRequest | undefined, call: Call, folder: StateFolder): Plan {
  const { arguments: count, argumentBytes, allArgumentsBytes } = TASK_LIMITS;
  const sizes = argv.slice(1).map((word) => Buffer.byteLength(word));
  if (
    sizes.length > count ||
    sizes.some((size) => size > argumentBytes) ||
    sizes.reduce((a, b) => a + b, 0) > allArgumentsBytes
  ) {
    const rule = `${count} arguments of ${argumentBytes / KiB} KiB, and ${allArgumentsBytes / KiB} KiB in all`;
    throw new TermcueError("invalidLaunchRequest", `A task takes at most ${rule}. Put the rest in a file.`);
  }
  const odd = [cwd, argv[0] as string].find((path) => !isAbsolute(path) || normalize(path) !== path);
  if (odd !== undefined)
    throw new TermcueError(
      "invalidLaunchRequest",
      `${quote(odd)} is not canonical. Give an absolute path with no ".", ".." or "//".`,
    );
  const { [ORIGIN_VARIABLE]: _credential, ...callerEnv } = caller?.callerEnv ?? {};
  try {
    return planLaunch({ argv, cwd, callerEnv, umask: caller?.umask ?? 0o077 }, false, call, folder);
  } catch (error) {
    throw new TermcueError("invalidLaunchRequest", TermcueError.from(error).message);
  }
}
