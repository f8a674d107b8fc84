/** The supervised agent (origin) on whose behalf a process acts, itself or from inside one of its tasks. */
export interface Principal {
  origin: string;
  task?: boolean;
}

/** A client's pid, or for one on another machine the id of its link. */
export type ClientId = number | string;

/** What a terminal was opened as. That decides who may reach it, whether it is listed, and when it goes away. */
export type TerminalKind =
  /** An agent or a script named it, and it stays until it is killed. */
  | { type: "named"; openedBy?: Principal }
  /** A command without a name, or an exec session, which belongs to its owner and not to its space. */
  | { type: "unnamed" | "exec"; openedBy?: Principal; endsWith?: ClientId }
  /** A supervised agent's managed task. */
  | { type: "task"; origin: string; taskId: string }
  /** A person's own shell. */
  | { type: "personalShell" }
  /** The person's terminal in which `termcue agent` runs an agent. */
  | { type: "agentHost"; origin: string };

/** On whose behalf the processes in such a terminal act. */
export function principalOf(kind: TerminalKind): Principal | undefined {
  if (kind.type === "personalShell") return undefined;
  if (kind.type === "task") return { origin: kind.origin, task: true };
  return kind.type === "agentHost" ? { origin: kind.origin } : kind.openedBy;
}
