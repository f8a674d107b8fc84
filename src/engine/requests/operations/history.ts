// The records of a shell's commands.

import { DEFAULTS } from "../../../protocol/limits.js";
import type { CommandInfo } from "../../../protocol/types.js";
import { findCommand, recordsOf, sliceOf } from "../../core/log/command-output.js";
import { withTroubleCount } from "../../core/log/digests.js";
import { excerpt } from "../../core/log/excerpt.js";
import { lineNumber } from "../../core/log/line-numbers.js";
import { maskedIn } from "../../core/log/masks.js";
import type { CommandRecord } from "../../core/terminal/commands.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import type { Operation } from "../operation.js";

export const history: Operation<"history"> = ({ terminal }) =>
  recordsOf(terminal).map((each) => infoOf(each, terminal));

export const readCommand: Operation<"readCommand"> = async (params, { signal }) => {
  const { terminal, command, maxTokens = DEFAULTS.maxTokens, countTrouble } = params;
  const record = findCommand(terminal, command);
  const slice = sliceOf(terminal, record);
  const plain = excerpt(terminal, slice, maxTokens);
  const { output, ...cut } = countTrouble ? await withTroubleCount(terminal, slice, plain, signal) : plain;
  return {
    ...infoOf(record, terminal),
    output: output.replace(/\n$/, ""),
    ...cut,
    masked: maskedIn(terminal, `${record.text} ${output}`),
    log: terminal.log.path,
  };
};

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
