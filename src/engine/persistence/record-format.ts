// The format of a terminal's record on disk. Its names are fixed by the records that users have, and translated here.

import type { ClientId, Principal, TerminalKind } from "../core/terminal/kind.js";
import { type Checkpoint, type Metadata, STATE_VERSION, type TerminalSpec } from "../core/terminal/state.js";
import type { Terminal } from "../core/terminal/terminal.js";

/** A change that an older file would not satisfy needs a migration. */
export const RECORD_VERSION = 1;

/** The spec, with its kind spread over several fields. */
interface StoredSpec extends Omit<TerminalSpec, "kind"> {
  unnamed: boolean;
  exec?: boolean;
  personal?: boolean;
  within?: Principal;
  task?: string;
  tiedTo?: ClientId;
}

/** A terminal as a later keeper's engine finds it: enough to list it and show its screen and logs. */
export interface TerminalRecord extends Omit<Metadata, "spec"> {
  about: StoredSpec;
  bootId: string;
  pid: number;
  checkpoint: Checkpoint;
}

/** Without the screen, it is much quicker to make. */
export function recordOf(terminal: Terminal, bootId: string, withScreen = true): TerminalRecord {
  const { progress, display, log, echo, commands, end, pid } = terminal;
  const { spec, ...metadata } = terminal.metadata;
  const { kind, ...rest } = spec;
  const about: StoredSpec = {
    ...rest,
    unnamed: terminal.isUnnamed,
    exec: kind.type === "exec" || undefined,
    personal: terminal.isPersonal || undefined,
    within: terminal.principal,
    task: kind.type === "task" ? kind.taskId : undefined,
    tiedTo: "endsWith" in kind ? kind.endsWith : undefined,
  };
  const checkpoint: Checkpoint = {
    progress,
    display: {
      screen: withScreen ? display.screen.state : { size: display.screen.size, snapshot: "" },
      controls: { alternate: display.alternate, jumps: 0 },
      transcript: { start: end.offset, lines: end.line, text: "" },
    },
    log: log.state,
    echo: echo.settledState,
    commands: commands.all,
  };
  return { ...metadata, version: RECORD_VERSION, about, bootId, pid, checkpoint };
}

export function metadataOf({ about, cursors, control, exclusive }: TerminalRecord): Metadata {
  const { unnamed, exec, personal, within, task, tiedTo, ...rest } = about;
  const kindOf = (): TerminalKind => {
    if (personal) return within ? { type: "agentHost", origin: within.origin } : { type: "personalShell" };
    if (task && within) return { type: "task", origin: within.origin, taskId: task };
    if (exec || unnamed) return { type: exec ? "exec" : "unnamed", openedBy: within, endsWith: tiedTo };
    return { type: "named", openedBy: within };
  };
  return { version: STATE_VERSION, spec: { ...rest, kind: kindOf() }, cursors, control, exclusive };
}
