import { existsSync, readFileSync } from "node:fs";
import { Client } from "../../client/client.js";
import { launchOf, ownMarks } from "../../client/requests.js";
import { type ErrorCode, type ErrorData, TermcueError } from "../../protocol/errors.js";
import type { TaskRequest } from "../../protocol/requests.js";
import { noOrigin, staleOrigin, TASK_LIMITS, type TaskResponse } from "../../protocol/tasks.js";
import { GrammarError, parseTaskRequest, taskUsage } from "../task-grammar.js";
import { defineVerb } from "../verb.js";

/** All that it prints. A fault that it shares with termcue's other calls goes under one of these. */
const CODES: ErrorCode[] = [
  "invalidSession",
  "staleSession",
  "permissionRequired",
  "permissionUnavailable",
  "permissionDenied",
  "permissionRevoked",
  "closeConfirmationDenied",
  "cancelled",
  "targetNotFound",
  "targetNotOwned",
  "invalidLaunchRequest",
  "surfaceCreationFailed",
  "invalidRequest",
  "staleTerminalRevision",
  "userControlsPane",
  "processFinished",
  "requestIDConflict",
  "timeout",
  "resourceLimit",
];
const BAD_INPUT: ErrorCode[] = ["lineTooLong", "promptGone"];

export const terminal = defineVerb({
  name: "terminal",
  summary: "Run and drive managed tasks, for an agent that was started with `termcue agent`",
  details: "It prints one line of JSON, and exits with 0, with 1 after an error, or with 2 for bad grammar.",
  usage: taskUsage,
  args: { words: { type: "strings", help: "An operation and its flags" } },
  positional: ["words"],
  examples: [
    "termcue terminal list",
    "termcue terminal create-tab --request-id $(uuidgen) --cwd / --policy keep -- /bin/ls",
  ],
  machines: "own",
  async run({ words = [] }, { client }) {
    let request: TaskRequest;
    try {
      request = parseTaskRequest(words);
    } catch (error) {
      if (!(error instanceof GrammarError)) throw error;
      return {
        data: undefined,
        text: "",
        complaint: `termcue: ${error.message}. Usage:\n${taskUsage(words[0])}`,
        status: 2,
      };
    }
    const response = await ask(request, client).catch((thrown) => failure(TermcueError.from(thrown)));
    const line = JSON.stringify({
      version: 1,
      ...(response.response === "error" ? failure(response.error) : response),
    });
    return { data: undefined, text: line, status: response.response === "error" ? 1 : 0 };
  },
});

async function ask(request: TaskRequest, { stateDir }: Client): Promise<TaskResponse> {
  const { origin } = ownMarks();
  if (!origin) throw noOrigin();
  // No origin outlasts its termcue, so there is no use in starting another.
  const client = new Client({ stateDir, owner: "cli", durable: true, passive: true });
  // Connecting brings back a credential that was deleted with the state folder.
  if (!existsSync(origin)) await client.ready().catch(() => {});
  const secret = existsSync(origin) ? readFileSync(origin, "latin1") : undefined;
  const launch = "argv" in request ? launchOf({}) : undefined;
  const timeoutMs = request.op === "wait" ? request.timeoutMs : TASK_LIMITS.confirmMs;
  return client.call("task", { secret, request, launch }, { timeoutMs }).catch(async (error: TermcueError) => {
    throw error.code === "engineUnavailable" && !(await client.isRunning()) ? staleOrigin() : error;
  });
}

function failure({ code, message }: ErrorData): TaskResponse {
  const nearest = BAD_INPUT.includes(code) ? "invalidRequest" : "internalFailure";
  return { response: "error", error: { code: CODES.includes(code) ? code : nearest, message } };
}
