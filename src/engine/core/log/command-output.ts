// Finds a shell's commands, and their output in the log.

import { quote, TermcueError } from "../../../protocol/errors.js";
import { oneLine } from "../../../protocol/one-line.js";
import type { CommandRecord } from "../terminal/commands.js";
import type { Terminal } from "../terminal/terminal.js";
import type { LogSlice } from "./excerpt.js";

/** A caller with no `history`, such as a model, finds a command's number from the error. */
const NAMED_IN_ERROR = 5;

/** A command's output so far, or with none the whole log. */
export function sliceOf(terminal: Terminal, record: CommandRecord | undefined): LogSlice {
  return { from: record?.from ?? { offset: 0, line: 0 }, to: record?.end?.to ?? terminal.end, hidden: [] };
}

export function findCommand(terminal: Terminal, number: number): CommandRecord {
  const all = recordsOf(terminal);
  const record = terminal.commands.get(number);
  if (record) return record;
  const latest = all.slice(-NAMED_IN_ERROR).map((each) => `${each.number} ${quote(oneLine(each.text, 40))}`);
  const next = all[0] ? `Its records begin at ${all[0].number}, and end with ${latest.join(", ")}.` : "Run one first.";
  throw new TermcueError("commandNotRecorded", `${quote(terminal.spec.name)} has no command ${number}. ${next}`);
}

export function recordsOf({ spec, commands }: Terminal): CommandRecord[] {
  if (spec.shell) return commands.all;
  const message = `${quote(spec.name)} is not a termcue shell, so it has no records of commands. Read its log instead.`;
  throw new TermcueError("notAShell", message);
}
