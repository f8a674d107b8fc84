// A shell's commands, one record each. command-recorder.ts writes them, and all else only reads.
import { LIMITS } from "../../../protocol/limits.js";
import type { Position } from "../../../screen/transcript.js";

export interface CommandRecord {
  /** Counted from 1, with no gaps. */
  number: number;
  owner: string;
  byPerson?: boolean;
  /** As the log has it. */
  text: string;
  cwd: string;
  startedAt: number;
  /** Where its output begins in the plain log. */
  from: Position;
  /** A person pressed Ctrl+C while it ran. */
  stoppedByPerson?: boolean;
  /** Absent while it runs. */
  end?: CommandEnd;
}

export interface CommandEnd {
  at: number;
  /** Null when nobody saw it end. */
  exitCode: number | null;
  /** The shell ended with it. */
  endedShell?: boolean;
  /** The signal that ended the shell. */
  signal?: string;
  /** The shell's directory afterwards. */
  endCwd: string;
  /** Where its output ends. */
  to: Position;
  /** The terminal's count of masked secrets by then. */
  masked: number;
}

export type FinishedCommand = CommandRecord & { end: CommandEnd };

export const isOwnedBy = ({ owner, byPerson }: Pick<CommandRecord, "owner" | "byPerson">, caller: string): boolean =>
  owner === caller && !byPerson;

/** The newest `LIMITS.commands` records. Only the last can be running. */
export class Commands {
  /** `all` is oldest first. */
  constructor(readonly all: CommandRecord[] = []) {}

  get last(): CommandRecord | undefined {
    return this.all.at(-1);
  }

  get running(): CommandRecord | undefined {
    return this.last?.end ? undefined : this.last;
  }

  get(number: number): CommandRecord | undefined {
    return this.all[number - (this.all[0]?.number ?? 1)];
  }

  add(fields: Omit<CommandRecord, "number">): CommandRecord {
    const record = { number: (this.last?.number ?? 0) + 1, ...fields };
    if (record.text.length > LIMITS.commandChars)
      record.text = `${record.text.slice(0, LIMITS.commandChars - 1).replace(/[\ud800-\udbff]$/, "")}…`;
    if (this.all.push(record) > LIMITS.commands) this.all.shift();
    return record;
  }
}
