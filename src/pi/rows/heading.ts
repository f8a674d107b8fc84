// The first rows of a command in the transcript: what it is, and how it is doing.
import { posix } from "node:path";
import type { Theme } from "@earendil-works/pi-coding-agent";
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { safe } from "../../hub/text.js";
import { duration } from "../../tools/text/plain.js";
import { EXTRA_LABELS, STATE_LABELS, splitMark, type TuiLabel } from "../../viewer/labels.js";
import { type ExecDetails, isOver } from "../details.js";
import type { Step } from "../shell/programs.js";

export interface CommandStatus {
  /** Absent while the command is at work, when the indicator takes its place. */
  mark?: string;
  summary: string;
  failed: boolean;
}

/** `searched`: its last step is a search, whose status 1 only says that nothing matched. */
export function commandStatusOf(details: ExecDetails, searched: boolean, theme: Theme): CommandStatus {
  const { state, exitCode, signal, session, ports = [], startedAt, endedAt = Date.now(), output } = details;
  const empty = searched && exitCode === 1 && output.trim() === "";
  const failed = state === "exited" && exitCode !== 0 && !empty;
  const ending = signal ?? (exitCode === undefined ? "status unknown" : `exit ${exitCode}`);
  const ended: TuiLabel = failed ? { text: `✗ ${ending}`, colour: "error" } : { text: "✓", colour: "success" };
  const label = state === "exited" ? ended : (state === "stopped" ? EXTRA_LABELS.stopped : STATE_LABELS[state]).piRow;
  const [mark, text] = label ? splitMark(label) : [];
  const colour = label?.colour ?? "dim";
  const elapsed = endedAt - startedAt;
  const rest = [
    empty && "no matches",
    ...ports.map((port) => `:${port}`),
    session !== undefined && `session ${session}`,
    (isOver(details) || (state === "running" && elapsed >= 1000)) && duration(elapsed),
  ];
  const summary = [text && theme.fg(colour, safe(text)), ...rest.map((part) => part && theme.fg("dim", part))];
  return {
    mark: mark && theme.fg(colour, mark),
    summary: summary.filter(Boolean).join(theme.fg("dim", " · ")),
    failed,
  };
}

export function stepRows(steps: Step[], width: number, theme: Theme): string[] {
  return steps.flatMap(({ verb, query, paths }) => {
    const names = paths.map((path) => posix.basename(path));
    // Two files of one name need their folders.
    const short = paths.map((path, at) => (names.filter((name) => name === names[at]).length > 1 ? path : names[at]));
    const files = safe((verb === "Read" ? short : paths).join(", "));
    const object =
      query === undefined
        ? theme.fg("text", files || ".")
        : theme.fg("text", safe(query)) + (files && theme.fg("muted", " in ") + theme.fg("text", files));
    return hanging(`${theme.fg("accent", verb)} `, [object], width);
  });
}

/** Wraps lines beside a lead, which only the first row has. */
export function hanging(lead: string, lines: string[], width: number): string[] {
  const indent = visibleWidth(lead);
  return lines
    .flatMap((line) => wrapTextWithAnsi(line, Math.max(2, width - indent)))
    .map((row, at) => (at === 0 ? lead : " ".repeat(indent)) + row);
}
