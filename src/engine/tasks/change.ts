// The requests that change a task that is there.
import { TermcueError } from "../../protocol/errors.js";
import type { Input, TaskRequest } from "../../protocol/requests.js";
import { TASK_KEYS, TASK_LIMITS, type TaskResponse } from "../../protocol/tasks.js";
import { typeInput } from "../input.js";
import { requireStillGranted } from "../origins/grants.js";
import type { Origin } from "../origins/origins.js";
import { nobodyToAsk } from "../origins/questions.js";
import { offer } from "../people/control.js";
import type { Context } from "../services.js";
import type { Terminal } from "../terminal/terminal.js";
import type { Place } from "../workspace/arrangement.js";
import { parentOf, ratioFor } from "../workspace/tree.js";
import type { TaskRecord } from "./tasks.js";

type Change = Extract<TaskRequest, { requestId: string; task: string }>;
type Typing = Extract<Change, { revision: string }>;

export async function change(request: Change, origin: Origin, context: Context): Promise<TaskResponse> {
  const { tasks, panes } = context;
  const task = tasks.find(origin, request.task);
  if ("revision" in request) {
    await deliver(request, task, context);
    return { response: "acknowledged", taskID: task.id, revision: Number(request.revision) };
  }
  if (request.op === "close") await close(task, origin, context);
  else if (request.op === "resize") {
    const split = parentOf(placeOf(task, context).tab.layout, task.pane);
    if (!split)
      throw new TermcueError("invalidRequest", "This task fills its tab, so it has no ratio. Only a split has one.");
    split.ratio = ratioFor(split.first === task.pane, request.ratio);
    panes.changed();
  } else {
    if (request.op === "request-user-input") offer(requireLive(task, context), { told: [] }, context);
    placeOf(task, context);
    panes.bringForward(task.pane, true);
  }
  return { response: "task", task: tasks.describe(task) };
}

async function deliver(request: Typing, task: TaskRecord, context: Context): Promise<void> {
  const { call, keeper, tasks } = context;
  if (tasks.terminalOf(task)?.progress.inputKeys.includes(call.key)) return;
  const check = (): void => {
    requireStillGranted(task, context);
    if (requireLive(task, context).control) {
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
  const terminal = requireLive(task, context);
  if (input) await typeInput(terminal, input, false, { ...context, call: { ...call, check } });
  else await keeper.ask("interrupt", { id: terminal.id });
}

function inputOf(request: Typing): Input | undefined {
  if (request.op === "interrupt") return undefined;
  if (request.op === "send-key") return { keys: [TASK_KEYS[request.key as keyof typeof TASK_KEYS]] };
  const bytes = Buffer.byteLength(request.text);
  if (bytes > 0 && bytes <= TASK_LIMITS.textBytes) return { text: request.text };
  const message = `The text has ${bytes} bytes, and must have 1 to ${TASK_LIMITS.textBytes}. Send it in parts.`;
  throw new TermcueError("invalidRequest", message);
}

async function close(task: TaskRecord, origin: Origin, context: Context): Promise<void> {
  const terminal = context.tasks.terminalOf(task);
  if (terminal && !terminal.ended && !task.closing) await confirmClose(task, terminal, origin, context);
  await context.tasks.close(task);
}

/** With nobody to ask, a grant for unattended use covers a task that the agent controls. */
async function confirmClose(task: TaskRecord, terminal: Terminal, origin: Origin, context: Context): Promise<void> {
  const { viewers, questions, origins, call } = context;
  if (!viewers.canAnswer) {
    if (origin.unattended && !terminal.control) return;
    throw nobodyToAsk("before a live task is closed", "close it with a new request id");
  }
  const isMoot = (): boolean => terminal.ended || !origins.isGranted(task.grantee);
  const allowed = await questions.confirmClose(origin, { pane: task.pane, terminal }, isMoot, call);
  requireStillGranted(task, context);
  if (allowed) return;
  const cause = allowed === false ? "The person chose to keep this task" : "The person did not answer in time";
  throw new TermcueError("closeConfirmationDenied", `${cause}. Leave it running, and do not ask again.`);
}

function requireLive(task: TaskRecord, { tasks }: Context): Terminal {
  const terminal = tasks.terminalOf(task);
  if (terminal && !terminal.ended) return terminal;
  throw new TermcueError(
    "processFinished",
    "The task has ended. Read its final state, and do not run it again unasked.",
  );
}

function placeOf(task: TaskRecord, { panes }: Context): Place {
  panes.reconcile();
  const place = panes.arrangement.placeOf(task.pane);
  if (place) return place;
  throw new TermcueError("targetNotFound", "This task's pane has closed. Its final state can still be read.");
}
