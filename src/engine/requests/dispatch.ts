// Takes a request from its checked parameters to its result. Every request passes here, and reaches a terminal only here.

import type { Declaration } from "../../protocol/requests.js";
import { type Method, REQUESTS, type TerminalRef } from "../../protocol/requests.js";
import type { Call } from "../core/call.js";
import { undoAnswer } from "../core/replies/receipts.js";
import type { Terminal } from "../core/terminal/terminal.js";
import { findTerminal } from "./find-terminal.js";
import { takeNews } from "./news.js";
import type { Operation } from "./operation.js";
import * as click from "./operations/click.js";
import * as control from "./operations/control.js";
import * as exec from "./operations/exec.js";
import * as history from "./operations/history.js";
import * as input from "./operations/input.js";
import * as kill from "./operations/kill.js";
import * as list from "./operations/list.js";
import * as many from "./operations/many.js";
import * as nextCue from "./operations/next-cue.js";
import * as origins from "./operations/origins.js";
import * as read from "./operations/read.js";
import * as recording from "./operations/recording.js";
import * as resize from "./operations/resize.js";
import * as restart from "./operations/restart.js";
import * as screen from "./operations/screen.js";
import * as start from "./operations/start.js";
import * as tasks from "./operations/tasks.js";
import * as wait from "./operations/wait.js";
import * as workspace from "./operations/workspace.js";
import { resultWithoutTerminal, resumeEarlierTry } from "./retries.js";
import type { Services } from "./services.js";

const OPERATIONS: { [M in Method]: Operation<M, keyof Services> } = {
  ...click,
  ...control,
  ...exec,
  ...history,
  ...input,
  ...kill,
  ...list,
  ...many,
  ...nextCue,
  ...origins,
  ...read,
  ...recording,
  ...resize,
  ...restart,
  ...screen,
  ...start,
  ...tasks,
  ...wait,
  ...workspace,
};

export async function dispatch(
  method: Method,
  params: object,
  call: Call,
  isRetry: boolean,
  services: Services,
): Promise<unknown> {
  const { access, repair } = services;
  const { caller } = call;
  const declared: Declaration = REQUESTS[method];
  const mayReach = (each: Terminal): boolean => access.mayReach(caller, each);
  const named = "terminal" in params ? (params.terminal as TerminalRef) : undefined;
  let terminal: Terminal | undefined;
  try {
    terminal = named && findTerminal(named, declared.findsKilled === true, call, services);
  } catch (error) {
    const result = isRetry && named && resultWithoutTerminal(declared.retry, named);
    if (result) return result;
    throw error;
  }
  try {
    access.check(
      caller,
      typeof declared.access === "string" ? declared.access : declared.access(params as never),
      terminal,
    );
    if (terminal?.lifecycle === "starting") await terminal.started;
    const repairing = repair.check(terminal?.lifecycle === "removed" ? undefined : terminal);
    if (repairing) await repairing;
    if (isRetry) call.earlier = resumeEarlierTry(declared.retry, call, services);
    const { report } = call;
    if (terminal && report && caller.principal) call.report = (partial) => mayReach(terminal) && report(partial);
    // In Node 20, an object that begins with a spread and then gains a field has a shape of its own each time, which
    // slows all code that reads it. So on a turn's path the spread comes last, or is not used.
    const result = await OPERATIONS[method](Object.assign(params, { terminal }) as never, call, services);
    // While the call waited, another agent may have taken the terminal over, or a person may have typed in it.
    if (terminal && terminal.lifecycle !== "removed" && !mayReach(terminal)) {
      undoAnswer(terminal, call.key);
      access.requireReach(caller, terminal);
    }
    if (call.tellNews) call.tellNews(await takeNews(call, terminal, services));
    return result;
  } finally {
    terminal?.releaseLog();
  }
}
