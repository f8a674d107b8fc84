// create-tab and split.
import { randomUUID } from "node:crypto";
import { isAbsolute, normalize } from "node:path";
import { quote, TermcueError } from "../../protocol/errors.js";
import { KiB } from "../../protocol/limits.js";
import type { LaunchRequest, TaskRequest } from "../../protocol/requests.js";
import { ORIGIN_VARIABLE, TASK_LIMITS } from "../../protocol/tasks.js";
import { fingerprint } from "../../store/folders.js";
import { type Plan, planLaunch } from "../launch/plan.js";
import { granteeOf, type Origin } from "../origins/origins.js";
import type { Context } from "../services.js";
import type { Target } from "../workspace/arrangement.js";
import type { TaskRecord } from "./tasks.js";

type Creation = Extract<TaskRequest, { op: "create-tab" | "split" }>;

export async function create(
  request: Creation,
  caller: LaunchRequest | undefined,
  origin: Origin,
  context: Context,
): Promise<TaskRecord> {
  const { call, tasks, panes, registry } = context;
  const own = tasks.of(origin);
  const earlier = own.find(({ createdBy }) => createdBy === call.key);
  if (earlier) return earlier;
  panes.reconcile();
  const { workspace } = panes.arrangement.require(origin.pane);
  const { space } = workspace;
  const target = request.op === "split" ? besideAnchor(request, origin, context) : { space };
  const { about, launch } = plan(request, caller, context);
  if (own.filter(({ owner }) => owner !== "finished").length >= TASK_LIMITS.live)
    throw new TermcueError(
      "resourceLimit",
      `${TASK_LIMITS.live} tasks are live, which is the limit. Let some finish, or close them.`,
    );

  const [id, pane] = [randomUUID(), randomUUID()];
  panes.add({ id: pane, terminal: about.id, cwd: about.cwd, revives: true }, target);
  const task: TaskRecord = {
    ...{ id, createdBy: call.key, grantee: granteeOf(origin), originName: origin.name, terminal: about.id, pane },
    ...{ tab: panes.arrangement.require(pane).tab.id, workspace: workspace.id, policy: request.policy },
    ...{ revision: 0, state: "creating", owner: "agent", exitCode: null, print: fingerprint("") },
  };
  const naming = { name: registry.freshName(space, "task"), space, unnamed: false };
  const within = { origin: origin.id, task: true };
  await tasks
    .start(task, () => registry.start({ ...about, ...naming, within, task: id }, launch))
    .catch((error) => {
      const { code, message } = TermcueError.from(error);
      if (code === "resourceLimit") throw error;
      throw new TermcueError(code === "commandNotFound" ? "invalidLaunchRequest" : "surfaceCreationFailed", message);
    });
  if (request.focus && panes.arrangement.placeOf(pane)) panes.bringForward(pane, true);
  return task;
}

function besideAnchor(request: Extract<Creation, { op: "split" }>, origin: Origin, { tasks, panes }: Context): Target {
  const { anchorPane: beside = origin.pane, direction: side, ratio: share } = request;
  const remedy = "Anchor on the originPaneID or on a task's paneID, as `list` gives them.";
  if (!panes.byId.has(beside)) throw new TermcueError("targetNotFound", `There is no such pane. ${remedy}`);
  if (beside !== origin.pane && !tasks.of(origin).some(({ pane }) => pane === beside))
    throw new TermcueError("targetNotOwned", `That pane is not this agent's. ${remedy}`);
  return { beside, side, share };
}

function plan({ argv, cwd }: Creation, caller: LaunchRequest | undefined, { call, folder }: Context): Plan {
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
