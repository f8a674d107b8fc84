import type { State, Summary } from "../../protocol/viewing.js";
import type { DetectedPrompt, Terminal } from "../core/terminal/terminal.js";
import { isNew } from "../core/waits/cue-watch.js";

export function isShown(terminal: Terminal): boolean {
  return terminal.lifecycle !== "starting" && (!terminal.isSpent || terminal.cursors.state.session !== undefined);
}

export function summaryOf(terminal: Terminal): Summary {
  const { spec, kind } = terminal;
  const { paneId: _, ...info } = terminal.info;
  return {
    ...info,
    ...changingOf(terminal),
    personal: terminal.isPersonal,
    agent: terminal.isPersonal ? kind.type === "agentHost" : undefined,
    pipe: spec.pipe,
    exec: kind.type === "exec",
  };
}

/** The part of a summary whose change is news to a person. */
export function changingOf(
  terminal: Terminal,
): Pick<Summary, "terminalId" | "state" | "message" | "session" | "ports" | "masked" | "unreported"> {
  const { spec, control, cursors, ended, progress, prompt } = terminal;
  const news = ended ? !cursors.state.exitReported : !control && prompt && isNew(prompt, cursors.state.question);
  return {
    terminalId: spec.id,
    state: stateOf(terminal, prompt),
    message: control?.message,
    session: cursors.state.session,
    ports: ended ? [] : [...terminal.ports.keys()],
    masked: progress.masked > 0,
    unreported: news === true && !terminal.isAwaited && !terminal.isPersonal,
  };
}

function stateOf({ ended, control }: Terminal, prompt: DetectedPrompt | undefined): State {
  if (ended) return "exited";
  if (control) return control.asked ? "asked" : "person";
  if (!prompt) return "running";
  if (prompt.cue === "secret") return "secret";
  return prompt.evidence === "shell" ? "ready" : "input";
}
