// A terminal in the terms of a managed task.

import { type Snapshot, TASK_LIMITS, type Task } from "../../protocol/tasks.js";
import type { Terminal } from "../core/terminal/terminal.js";

export type Capture = Omit<Snapshot, "task">;

export interface TaskStatus extends Pick<Task, "state" | "exitCode"> {
  /** Who may type into it. The `termcue terminal` protocol calls this its owner. */
  controller: Task["owner"];
}

export function statusOf(terminal: Terminal | undefined, last: TaskStatus & { closing?: boolean }): TaskStatus {
  const { state, controller, exitCode, closing } = last;
  if (controller === "finished") return { state, controller, exitCode };
  if (!terminal || ((closing || terminal.killing) && terminal.ended))
    return { state: "cancelled", controller: "finished", exitCode: null };
  const { control, cursors, progress } = terminal;
  if (progress.exit) {
    const code = progress.exit.exitCode;
    return {
      state: code === null ? "finished-unknown" : code === 0 ? "succeeded" : "failed",
      controller: "finished",
      exitCode: code,
    };
  }
  const asked = control !== undefined && control.key === cursors.state.askedBy;
  const live = terminal.lifecycle === "starting" ? "creating" : asked ? "waiting-for-user" : "running";
  return { state: live, controller: control ? "user" : "agent", exitCode: null };
}

export function cueOf(terminal: Terminal | undefined): Task["cue"] {
  if (!terminal || terminal.ended) return "exit";
  if (terminal.control) return "user";
  return terminal.prompt?.cue ?? null;
}

/** The screen while it holds something that was drawn by position; otherwise the lines, which go back further. */
export function capture({ display, log, end }: Terminal): Capture {
  const { lastJump } = display.controls.state;
  const drawn = display.alternate || (lastJump !== undefined && end.line - lastJump.line < display.screen.size.rows);
  const max = TASK_LIMITS.snapshotBytes;
  const bytes = drawn ? Buffer.from(display.text) : log.read(Math.max(0, end.offset - max - 1), end.offset);
  const isTruncated = bytes.length > max;
  // A cut may fall inside a character.
  const text = isTruncated
    ? bytes
        .subarray(-max)
        .toString()
        .replace(/^\ufffd+/, "")
    : bytes.toString();
  return { text, isTruncated };
}
