import type { Socket } from "node:net";
import { TermcueError } from "../../protocol/errors.js";
import { isInOwnSandbox, usesProc } from "../../store/confinement.js";
import { SANDBOX_REMEDY } from "../../store/folders.js";
import { peerPid } from "../libc.js";
import { parentsByPs } from "./portable.js";
import { statOf } from "./proc.js";

/** The pid of the process that connected. */
export function callerPid(socket: Socket): number {
  return peerPid((socket as unknown as { _handle: { fd: number } })._handle.fd);
}

/** A process, its parent, and so on up to the last before `top`. */
export function ancestorsOf(pid: number, top: number): number[] {
  const parents = usesProc() ? undefined : parentsByPs();
  const line: number[] = [];
  for (
    let at = pid;
    at > 0 && at !== top && !line.includes(at);
    at = (parents ? parents.get(at) : statOf(at)?.parent) ?? 0
  )
    line.push(at);
  return line;
}

/** Why this caller cannot be served: a program started for it here would run outside its sandbox. */
export function refusalFor(socket: Socket): TermcueError | undefined {
  if (!usesProc() || isInOwnSandbox(callerPid(socket))) return undefined;
  return new TermcueError(
    "sandboxed",
    `This process is not in the same sandbox as termcue's keeper. ${SANDBOX_REMEDY}`,
  );
}
