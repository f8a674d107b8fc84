// The records of a shell's commands.
import { quote, TermcueError } from "../../protocol/errors.js";
import { DEFAULTS } from "../../protocol/limits.js";
import { oneLine } from "../../protocol/one-line.js";
import type { CommandInfo } from "../../protocol/types.js";
import type { Operation } from "../services.js";
import type { CommandRecord } from "../terminal/commands.js";
import { withTroubleCount } from "../terminal/digests.js";
import { excerpt, type Stretch } from "../terminal/excerpt.js";
import { lineNumber } from "../terminal/line-numbers.js";
import { maskedIn } from "../terminal/masks.js";
import type { Terminal } from "../terminal/terminal.js";

/** A caller with no `history`, such as a model, finds a command's number from the error. */
const NAMED_IN_ERROR = 5;

export const history: Operation<"history"> = ({ terminal }) =>
  recordsOf(terminal).map((each) => infoOf(each, terminal));

export const readCommand: Operation<"readCommand"> = async (params, { call: { signal } }) => {
  const { terminal, command, maxTokens = DEFAULTS.maxTokens, countTrouble } = params;
  const record = findCommand(terminal, command);
  const stretch = stretchOf(terminal, record);
  const plain = excerpt(terminal, stretch, maxTokens);
  const { output, ...cut } = countTrouble ? await withTroubleCount(terminal, stretch, plain, signal) : plain;
  return {
    ...infoOf(record, terminal),
    output: output.replace(/\n$/, ""),
    ...cut,
    masked: maskedIn(terminal, `${record.text} ${output}`),
    log: terminal.log.path,
  };
};

/** A command's output so far, or with none the whole log. */
export function stretchOf(terminal: Terminal, record: CommandRecord | undefined): Stretch {
  return { from: record?.from ?? { offset: 0, line: 0 }, to: record?.end?.to ?? terminal.end, hidden: [] };
}

export function findCommand(terminal: Terminal, number: number): CommandRecord {
  const all = recordsOf(terminal);
  const record = terminal.commands.get(number);
  if (record) return record;
  const latest = all.slice(-NAMED_IN_ERROR).map((each) => `${each.number} ${quote(oneLine(each.text, 40))}`);
  const next = all[0] ? `Its records begin at ${all[0].number}, and end with ${latest.join(", ")}.` : "Run one first.";
  throw new TermcueError("commandNotRecorded", `${quote(terminal.about.name)} has no command ${number}. ${next}`);
}

function recordsOf({ about, commands }: Terminal): CommandRecord[] {
  if (about.shell) return commands.all;
  const message = `${quote(about.name)} is not a termcue shell, so it has no records of commands. Read its log instead.`;
  throw new TermcueError("notAShell", message);
}

function infoOf(record: CommandRecord, terminal: Terminal): CommandInfo {
  const { number, text, owner, byPerson = false, cwd, startedAt, from, end } = record;
  const to = end?.to ?? terminal.end;
  // Only a prompt is sure to end the last line.
  const openLine = (!end || end.endedShell) && to.offset > from.offset && !endsLine(terminal, to.offset);
  return {
    number,
    command: text,
    owner,
    byPerson,
    exitCode: end?.exitCode ?? null,
    signal: end?.signal ?? null,
    cwd,
    endCwd: end?.endCwd ?? null,
    startedAt,
    endedAt: end?.at ?? null,
    firstLine: lineNumber(terminal, from),
    lastLine: lineNumber(terminal, to) - (openLine ? 0 : 1),
  };
}

const endsLine = ({ log }: Terminal, offset: number): boolean => log.read(offset - 1, offset).toString() === "\n";
