// Recognizes what an earlier try of a request has done. Each effect is saved with the key of the call that caused it.

import type { Retry, TerminalRef } from "../../protocol/requests.js";
import type { Killed } from "../../protocol/types.js";
import type { Call, EarlierTry } from "../core/call.js";
import { undoAnswer } from "../core/replies/receipts.js";
import type { Terminal } from "../core/terminal/terminal.js";
import type { Services } from "./services.js";

export const FIRST_TRY: EarlierTry = Object.freeze({});

/** Finds the effects that the rule names, and gives back the output that a lost answer used up. */
export function resumeEarlierTry(
  rule: Retry,
  { key, caller }: Pick<Call, "key" | "caller">,
  { registry, origins, tasks }: Pick<Services, "registry" | "origins" | "tasks">,
): EarlierTry {
  const terminals = registry.all();
  const started = (): Terminal | undefined => terminals.find(({ spec }) => spec.createdBy === key);
  const typed = (): boolean => terminals.some(({ progress }) => progress.inputKeys.includes(key));
  const handedOver = (): boolean => terminals.some(({ cursors }) => cursors.state.askedBy === key);
  // Any answer may have carried news.
  for (const terminal of terminals) undoAnswer(terminal, key);
  switch (rule) {
    case "repeat":
    case "reply":
    case "kill":
      return FIRST_TRY;
    case "start":
      return { started: started() };
    case "input":
      return { typed: typed() };
    case "handOver":
      return { handedOver: handedOver() };
    case "register":
      return {
        started: started(),
        origin: origins.all().find(({ createdBy, pid }) => createdBy === key && pid === caller.pid)?.id,
      };
    case "requestId":
      return {
        typed: typed(),
        handedOver: handedOver(),
        task: tasks.all().find(({ createdBy }) => createdBy === key)?.id,
      };
  }
}

/** The result of a retry whose terminal is gone, if the first try would explain that. */
export function resultWithoutTerminal(rule: Retry, { name }: TerminalRef): Killed | undefined {
  return rule === "kill" ? { name, detached: [] } : undefined;
}
