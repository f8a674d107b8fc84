import type { State, Summary } from "../../protocol/viewing.js";
import { isSpent } from "../registry.js";
import type { Sighting, Terminal } from "../terminal/terminal.js";
import { isNew } from "../waits/cue-watch.js";

export function isShown(terminal: Terminal): boolean {
  return terminal.pid > 0 && (!isSpent(terminal) || terminal.cursors.state.session !== undefined);
}

export function summaryOf(terminal: Terminal): Summary {
  const { about } = terminal;
  const { paneId: _, ...info } = terminal.info;
  return {
    ...info,
    ...changingOf(terminal),
    personal: about.personal === true,
    agent: about.personal && about.within !== undefined,
    pipe: about.pipe,
    exec: about.exec === true,
  };
}

/** The part of a summary whose change is news to a person. */
export function changingOf(
  terminal: Terminal,
): Pick<Summary, "terminalId" | "state" | "message" | "session" | "ports" | "masked" | "unreported"> {
  const { about, control, cursors, ended, progress } = terminal;
  const sighting = terminal.sighting?.seq === progress.seq ? terminal.sighting : undefined;
  const news = ended ? !cursors.state.exitReported : !control && sighting && isNew(sighting, cursors.state.question);
  return {
    terminalId: about.id,
    state: stateOf(terminal, sighting),
    message: control?.message,
    session: cursors.state.session,
    ports: ended ? [] : [...terminal.ports.keys()],
    masked: progress.masked > 0,
    unreported: news === true && terminal.awaiting === 0 && !about.personal,
  };
}

function stateOf({ ended, control }: Terminal, sighting: Sighting | undefined): State {
  if (ended) return "exited";
  if (control) return control.asked ? "asked" : "person";
  if (!sighting) return "running";
  if (sighting.cue === "secret") return "secret";
  return sighting.evidence === "shell" ? "ready" : "input";
}
