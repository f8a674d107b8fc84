// The engine's half of `termcue terminal`.
import { TermcueError } from "../../protocol/errors.js";
import type { TaskRequest } from "../../protocol/requests.js";
import type { TaskResponse } from "../../protocol/tasks.js";
import { panesOf } from "../../protocol/workspace.js";
import { Cancellation } from "../call.js";
import { requireGrant, requireStillGranted } from "../origins/grants.js";
import { granteeOf, type Origin } from "../origins/origins.js";
import type { Context, Operation } from "../services.js";
import { change } from "../tasks/change.js";
import { create } from "../tasks/create.js";
import type { TaskRecord } from "../tasks/tasks.js";
import { Wait } from "../waits/wait.js";
import { learnCue } from "./looking.js";

/** A change is often the first of a few. This is long enough for a guessed cue, after which input will not be stale. */
const SETTLE_MS = 200;

export const task: Operation<"task"> = async ({ secret, request, launch }, context) => {
  const { tasks, replays, call } = context;
  const origin = requireGrant(secret, context);
  if (request.op === "list") return list(origin, context);
  if (request.op === "read" || request.op === "wait") {
    const record = tasks.find(origin, request.task);
    await (request.op === "wait" ? awaitChange(record, request, context) : settle(record, 0, context));
    requireStillGranted(record, context);
    const snapshot = tasks.snapshot(record);
    return request.op === "wait" ? { response: "task", task: snapshot.task } : { response: "snapshot", snapshot };
  }
  return replays.once(granteeOf(origin), request, async (key) => {
    // It runs to its end even if this caller goes, since a retry will want the result.
    const own = { ...context, call: { ...call, key, signal: new Cancellation() } };
    if ("task" in request) return change(request, origin, own);
    return { response: "task", task: tasks.describe(await create(request, launch, origin, own)) };
  });
};

function list(origin: Origin, { tasks, panes }: Context): TaskResponse {
  panes.reconcile();
  const { id, name, activeTab, tabs } = panes.arrangement.require(origin.pane).workspace;
  const counts = { tabCount: tabs.length, paneCount: tabs.flatMap(({ layout }) => panesOf(layout)).length };
  return {
    response: "list",
    tasks: tasks.of(origin).map((each) => tasks.describe(each)),
    workspace: { workspaceID: id, name, originPaneID: origin.pane, activeTabID: activeTab, ...counts },
  };
}

async function awaitChange(
  record: TaskRecord,
  { revision, timeoutMs }: Extract<TaskRequest, { op: "wait" }>,
  context: Context,
): Promise<void> {
  const { tasks, origins, registry, call } = context;
  const terminal = tasks.terminalOf(record);
  if (!terminal) return;
  const deadline = call.startedAt + Math.min(timeoutMs, call.timeoutMs);
  const wait = new Wait(terminal, call, deadline);
  // The end of a grant is no event of the terminal's.
  registry.watchers.add(wait.wake);
  const changed = await wait
    .until(() => {
      tasks.look(record);
      return String(record.revision) !== revision || terminal.ended || !origins.isGranted(record.grantee) || undefined;
    })
    .finally(() => registry.watchers.delete(wait.wake));
  if (changed) return settle(record, Math.min(SETTLE_MS, deadline - performance.now()), context);
  throw new TermcueError(
    "timeout",
    `Nothing changed in ${timeoutMs} ms, and the task still runs. Read it, or wait again.`,
  );
}

async function settle(record: TaskRecord, ms: number, context: Context): Promise<void> {
  const terminal = context.tasks.terminalOf(record);
  if (terminal) await learnCue(terminal, ms, context);
}
