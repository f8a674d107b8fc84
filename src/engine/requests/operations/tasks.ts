// The engine's half of `termcue terminal`.

import { TermcueError } from "../../../protocol/errors.js";
import type { TaskRequest } from "../../../protocol/requests.js";
import type { TaskResponse } from "../../../protocol/tasks.js";
import { panesOf } from "../../../protocol/workspace.js";
import type { Call } from "../../core/call.js";
import { detectPrompt } from "../../core/waits/cue-watch.js";
import { Wait } from "../../core/waits/wait.js";
import type { Origin } from "../../supervision/origins.js";
import { granteeOf } from "../../supervision/origins.js";
import { change } from "../../tasks/change.js";
import { create } from "../../tasks/create.js";
import { requireGrant, requireStillGranted } from "../../tasks/grants.js";
import type { TaskServices } from "../../tasks/services.js";
import type { TaskRecord, Tasks } from "../../tasks/tasks.js";
import type { Operation } from "../operation.js";
import { resumeEarlierTry } from "../retries.js";

/** A change is often the first of a few. This is long enough for a guessed cue, after which input will not be stale. */
const SETTLE_MS = 200;

export const task: Operation<"task", keyof TaskServices | "replays"> = async (
  { secret, request, launch },
  call,
  services,
) => {
  const { tasks, replays, origins } = services;
  const origin = requireGrant(secret, call.caller, services);
  if (request.op === "list") return list(origin, services);
  if (request.op === "read" || request.op === "wait") {
    const record = tasks.find(origin, request.task);
    await (request.op === "wait" ? awaitChange(record, request, call, services) : settle(record, 0, call, tasks));
    requireStillGranted(record, origins);
    const snapshot = tasks.snapshot(record);
    return request.op === "wait" ? { response: "task", task: snapshot.task } : { response: "snapshot", snapshot };
  }
  return replays.once(granteeOf(origin), request, async (key) => {
    // It runs to its end even if this caller goes, since a retry will want the result.
    const own = { ...call, key, signal: new AbortController().signal };
    own.earlier = resumeEarlierTry("requestId", own, services);
    if ("task" in request) return change(request, origin, own, services);
    return { response: "task", task: tasks.describe(await create(request, launch, origin, own, services)) };
  });
};

function list(origin: Origin, { tasks, panes }: TaskServices): TaskResponse {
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
  call: Call,
  { tasks, origins }: TaskServices,
): Promise<void> {
  const terminal = tasks.terminalOf(record);
  if (!terminal) return;
  const deadline = call.startedAt + Math.min(timeoutMs, call.timeoutMs);
  const wait = new Wait(terminal, call, deadline)
    .wakeOn(terminal.events, "lifecycle")
    .wakeOn(origins.events, "changed");
  const changed = await wait.until(() => {
    tasks.look(record);
    return String(record.revision) !== revision || terminal.ended || !origins.isGranted(record.grantee) || undefined;
  });
  if (changed) return settle(record, Math.min(SETTLE_MS, deadline - performance.now()), call, tasks);
  throw new TermcueError(
    "timeout",
    `Nothing changed in ${timeoutMs} ms, and the task still runs. Read it, or wait again.`,
  );
}

async function settle(record: TaskRecord, ms: number, call: Call, tasks: Tasks): Promise<void> {
  const terminal = tasks.terminalOf(record);
  if (terminal) await detectPrompt(terminal, call, ms);
}
