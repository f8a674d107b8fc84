// What a row shows. Pi stores it with the tool's result, and never gives it to the model.
import { visibleWidth } from "@earendil-works/pi-tui";
import type { ExecReply } from "../protocol/requests.js";
import type { Frame, State } from "../protocol/viewing.js";

export interface ExecDetails {
  /** "stopped": it was ended by an abort or with its Pi session, and has no exit status. */
  state: State | "stopped";
  /** Plain text: all that is kept of a pipe's output, and of a terminal's what has scrolled off `screen`. */
  output: string;
  /** A terminal's rows, with their colours. */
  screen?: string[];
  fullScreen?: boolean;
  /** Still older output is only in this file. */
  log?: string;
  startedAt: number;
  endedAt?: number;
  session?: number;
  ports?: number[];
  exitCode?: number;
  signal?: string;
}

/** As much as an ended session replays. */
export const KEPT_CHARS = 64 * 1024;

export const isOver = ({ state }: ExecDetails): boolean => state === "exited" || state === "stopped";

export function withReply(before: ExecDetails, reply: ExecReply): ExecDetails {
  const { session, exitCode, signal, ports, cue, output, originalChars, log } = reply;
  const state = session === undefined ? "exited" : cue === "input" || cue === "secret" ? cue : "running";
  const kept = output.slice(-KEPT_CHARS);
  return {
    state,
    output: kept,
    log: kept.length < originalChars ? log : undefined,
    session,
    ports,
    exitCode,
    signal,
    startedAt: before.startedAt,
    endedAt: session === undefined ? Date.now() : undefined,
  } as ExecDetails;
}

export function withFrame(before: ExecDetails, { terminal, rows, text = "", fullScreen }: Frame): ExecDetails {
  const { state, session, ports, exitCode, signal, pipe, cols, logs } = terminal;
  const screen = pipe ? undefined : rows.slice(0, rows.findLastIndex((row) => row !== "") + 1);
  return {
    state,
    session,
    ports,
    exitCode: exitCode ?? undefined,
    signal: signal ?? undefined,
    screen,
    fullScreen,
    output: screen ? (fullScreen ? "" : above(text, screen.length, cols)) : text,
    log: text.length > KEPT_CHARS - cols ? logs.plain : undefined,
    startedAt: before.startedAt,
    endedAt: state === "exited" ? (before.endedAt ?? Date.now()) : undefined,
  };
}

/** The log without the lines that fill the screen's rows. */
function above(log: string, rows: number, cols: number): string {
  const lines = log.trimEnd().split("\n");
  for (let left = rows; left > 0 && lines.length > 0; ) {
    left -= Math.max(1, Math.ceil(visibleWidth(lines.at(-1) ?? "") / cols));
    if (left >= 0) lines.pop();
  }
  return lines.join("\n");
}
