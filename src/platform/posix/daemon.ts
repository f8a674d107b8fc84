import type { Socket } from "node:net";
import type { DaemonPlatform, ProcessTag } from "../types/daemon.js";
import { ABI } from "./abi.js";
import { closeInheritedDescriptors, sendErrorsTo } from "./descriptors.js";
import { cFunction, scratch } from "./libc.js";
import { UnixListener } from "./listener.js";
import { isGone } from "./signals.js";

const getsockopt = cFunction("int getsockopt(int, int, int, void *, void *)");

/** What a POSIX system must supply to get a `DaemonPlatform`. */
export interface DaemonParts {
  utf8Locale: string;
  /** Returns a function that gives a process's parent. It may answer from a listing that was taken at this call. */
  parentLookup(): (pid: number) => number | undefined;
  terminalTag: ProcessTag;
  originTag(folder: { path: string }): ProcessTag;
  /** It is absent where sandboxes cannot be told apart, and then every caller is served. */
  isInOwnSandbox?(pid: number): boolean;
}

/** The tag of a system that has nowhere to keep one. */
export const NO_TAG: ProcessTag = { put: () => {}, read: () => undefined };

export function posixDaemon(parts: DaemonParts): DaemonPlatform {
  const { utf8Locale, terminalTag, originTag, isInOwnSandbox } = parts;
  const mayServe = (socket: Socket): boolean => !isInOwnSandbox || isInOwnSandbox(peerPid(socket));

  function ancestorsOf(pid: number, top: number): number[] {
    const parentOf = parts.parentLookup();
    const line: number[] = [];
    for (let at = pid; at > 0 && at !== top && !line.includes(at); at = parentOf(at) ?? 0) line.push(at);
    return line;
  }

  return {
    utf8Locale,
    processes: { isGone, ancestorsOf, terminalTag, originTag },
    sockets: { peerPid, listener: (path, protocol, accept) => new UnixListener(path, protocol, mayServe, accept) },
    daemon: { closeInheritedDescriptors, sendErrorsTo },
  };
}

function peerPid(socket: Socket): number {
  const { fd } = (socket as unknown as { _handle: { fd: number } })._handle;
  const { level, option, bytes } = ABI.peerPid;
  return getsockopt(fd, level, option, scratch, Int32Array.of(bytes)) === 0 ? scratch.readInt32LE(0) : 0;
}
