// The requests that change a task that is there.

import { TermcueError } from "../../protocol/errors.js";
import type { Input, TaskRequest } from "../../protocol/requests.js";
import { TASK_KEYS, TASK_LIMITS, type TaskResponse } from "../../protocol/tasks.js";
import type { Call } from "../core/call.js";
import { offerControl } from "../core/input/control.js";
import { typeInput } from "../core/input/write.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { nobodyToAsk } from "../supervision/approvals.js";
import type { Origin } from "../supervision/origins.js";
import type { PaneLocation } from "../workspace/arrangement.js";
import { parentOf, ratioFor } from "../workspace/tree.js";
import { requireStillGranted } from "./grants.js";
import type { TaskServices } from "./services.js";
import type { TaskRecord } from "./tasks.js";

type Change = Extract<TaskRequest, { requestId: string; task: string }>;
type InputRequest = Extract<Change, { revision: string }>;

export async function change(
  request: Change,
  origin: Origin,
  call: Call,
  services: TaskServices,
): Promise<TaskResponse> {
  const { tasks, panes } = services;
  const task = tasks.find(origin, request.task);
  if ("revision" in request) {
    await sendInput(request, task, call, services);
    return { response: "acknowledged", taskID: task.id, revision: Number(request.revision) };
  }
  if (request.op === "close") await close(task, origin, call, services);
  else if (request.op === "resize") {
    const split = parentOf(locationOf(task, services).tab.layout, task.pane);
    if (!split)
      throw new TermcueError("invalidRequest", "This task fills its tab, so it has no ratio. Only a split has one.");
    split.ratio = ratioFor(split.first === task.pane, request.ratio);
    panes.changed();
  } else {
    if (request.op === "request-user-input") offerControl(requireLive(task, services), call, { told: [] });
    locationOf(task, services);
    panes.bringForward(task.pane, true);
  }
  return { response: "task", task: tasks.describe(task) };
}

async function sendInput(request: InputRequest, task: TaskRecord, call: Call, services: TaskServices): Promise<void> {
  const { tasks, origins } = services;
  if (call.earlier.typed) return;
  const check = (): void => {
    requireStillGranted(task, origins);
    if (requireLive(task, services).control) {
      const remedy = "Send nothing until they return it; then read again.";
      throw new TermcueError("userControlsPane", `The person has control of this task. ${remedy}`);
    }
    tasks.look(task);
    if (String(task.revision) === request.revision) return;
    const message = `The task is at revision ${task.revision}, so nothing was sent. Read it again, and decide anew.`;
    throw new TermcueError("staleTerminalRevision", message);
  };
  const input = inputOf(request);
  check();
  const terminal = requireLive(task, services);
  if (input) await typeInput(terminal, input, false, { ...call, check });
  else await terminal.program.interrupt();
}

function inputOf(request: InputRequest): Input | undefined {
  if (request.op === "interrupt") return undefined;
  if (request.op === "send-key") return { keys: [TASK_KEYS[request.key as keyof typeof TASK_KEYS]] };
  const bytes = Buffer.byteLength(request.text);
  if (bytes > 0 && bytes <= TASK_LIMITS.textBytes) return { text: request.text };
  const message = `The text has ${bytes} bytes, and must have 1 to ${TASK_LIMITS.textBytes}. Send it in parts.`;
  throw new TermcueError("invalidRequest", message);
}

async function close(task: TaskRecord, origin: Origin, call: Call, services: TaskServices): Promise<void> {
  const terminal = services.tasks.terminalOf(task);
  if (terminal && !terminal.ended && !task.closing) await confirmClose(task, terminal, origin, call, services);
  await services.tasks.close(task);
}

/** With nobody to ask, a grant for unattended use covers a task that the agent controls. */
async function confirmClose(
  task: TaskRecord,
  terminal: Terminal,
  origin: Origin,
  call: Call,
  services: TaskServices,
): Promise<void> {
  const { viewers, approvals, origins } = services;
  if (!viewers.canAnswer) {
    if (origin.unattended && !terminal.control) return;
    throw nobodyToAsk("before a live task is closed", "close it with a new request id");
  }
  const isMoot = (): boolean => terminal.ended || !origins.isGranted(task.grantee);
  const allowed = await approvals.confirmClose(origin, { pane: task.pane, terminal }, isMoot, call);
  requireStillGranted(task, origins);
  if (allowed) return;
  const cause = allowed === false ? "The person chose to keep this task" : "The person did not answer in time";
  throw new TermcueError("closeConfirmationDenied", `${cause}. Leave it running, and do not ask again.`);
}

function requireLive(task: TaskRecord, { tasks }: TaskServices): Terminal {
  const terminal = tasks.terminalOf(task);
  if (terminal && !terminal.ended) return terminal;
  throw new TermcueError(
    "processFinished",
    "The task has ended. Read its final state, and do not run it again unasked.",
  );
}

function locationOf(task: TaskRecord, { panes }: TaskServices): PaneLocation {
  panes.reconcile();
  const location = panes.arrangement.locationOf(task.pane);
  if (location) return location;
  throw new TermcueError("targetNotFound", "This task's pane has closed. Its final state can still be read.");
}
