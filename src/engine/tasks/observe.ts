// A terminal in the terms of a managed task.
import { type Snapshot, TASK_LIMITS, type Task } from "../../protocol/tasks.js";
import type { Terminal } from "../terminal/terminal.js";

export type Capture = Omit<Snapshot, "task">;
type Status = Pick<Task, "state" | "owner" | "exitCode">;

export function statusOf(terminal: Terminal | undefined, last: Status & { closing?: boolean }): Status {
  const { state, owner, exitCode, closing } = last;
  if (owner === "finished") return { state, owner, exitCode };
  if (!terminal || ((closing || terminal.dying) && terminal.ended))
    return { state: "cancelled", owner: "finished", exitCode: null };
  const { control, cursors, progress } = terminal;
  if (progress.exit) {
    const code = progress.exit.exitCode;
    return {
      state: code === null ? "finished-unknown" : code === 0 ? "succeeded" : "failed",
      owner: "finished",
      exitCode: code,
    };
  }
  const asked = control !== undefined && control.key === cursors.state.askedBy;
  const live = terminal.pid === 0 ? "creating" : asked ? "waiting-for-user" : "running";
  return { state: live, owner: control ? "user" : "agent", exitCode: null };
}

export function cueOf(terminal: Terminal | undefined): Task["cue"] {
  if (!terminal || terminal.ended) return "exit";
  if (terminal.control) return "user";
  return terminal.sighting?.seq === terminal.progress.seq ? terminal.sighting.cue : null;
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
