// The first rows of a command in the transcript: what it is, and how it is doing.
import { posix } from "node:path";
import type { Theme, ThemeColor } from "@earendil-works/pi-coding-agent";
import { visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { safe } from "../../hub/text.js";
import { duration } from "../../tools/text/plain.js";
import { type ExecDetails, isOver } from "../details.js";
import type { Step } from "../shell/programs.js";

const STATES: Partial<Record<ExecDetails["state"], [text: string, colour: ThemeColor, mark: string]>> = {
  asked: ["waits for you in /ps", "warning", "◆"],
  secret: ["password: type it in /ps", "warning", "◆"],
  person: ["you have control", "accent", "●"],
  input: ["wants input", "warning", "◇"],
  stopped: ["stopped", "muted", "■"],
};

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
  const ended: [string, ThemeColor, string] = failed ? [ending, "error", "✗"] : ["", "success", "✓"];
  const [text, colour = "dim", mark] = (state === "exited" ? ended : STATES[state]) ?? [];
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
