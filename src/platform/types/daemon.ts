import type { Socket } from "node:net";

/** What both the engine and the keeper need of the system. */
export interface DaemonPlatform {
  /** A UTF-8 locale that is always installed, for programs whose caller has none. */
  utf8Locale: string;
  processes: {
    /** Is true only if the process certainly does not exist. */
    isGone(pid: number): boolean;
    /** Returns a process, its parent, and so on up to the last before `top`. */
    ancestorsOf(pid: number, top: number): number[];
    /** Holds the id of the terminal in which a process was started. */
    terminalTag: ProcessTag;
    /** Holds the id of a process's origin. Each state folder has its own tag, and cannot read another's. */
    originTag(folder: { path: string }): ProcessTag;
  };
  sockets: {
    /** Returns the pid of the process that connected, or 0 if it cannot be seen from here. */
    peerPid(socket: Socket): number;
    /** `accept` gets each caller that has been greeted. A caller in another sandbox is refused instead. */
    listener(path: () => string, protocol: number, accept: (socket: Socket) => void): Listener;
  };
  daemon: {
    /** Closes what the first caller left open, such as a lock or the end of a pipeline. */
    closeInheritedDescriptors(): void;
    /** Makes a file this process's standard error. */
    sendErrorsTo(path: string): void;
  };
}

/**
 * An id that children inherit, and that a process keeps when it drops its environment, its session and its terminal.
 * Pid 0 is this process. Where the system has no such thing, `put` does nothing and `read` finds nothing.
 */
export interface ProcessTag {
  put(pid: number, id: string | undefined): void;
  read(pid: number): string | undefined;
}

/** A socket that only its owner can connect to. */
export interface Listener {
  /** Replaces a stale socket. A later call makes the socket again if it was deleted. */
  listen(): Promise<void>;
}
