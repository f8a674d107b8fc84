// macOS gives orphans to launchd, but tells the exit status of a process to anyone who may signal it.
import { type ExitWatcher, exitOf, reapWatched } from "../posix/children.js";
import { lookUp, systemError } from "../posix/libc.js";

const [EVFILT_PROC, EV_ADD, NOTE_EXIT, NOTE_EXITSTATUS] = [-5, 1, 0x80000000, 0x04000000];
/** The size of `struct kevent`, and the offsets of its fields. */
const LAYOUT = { bytes: 32, ident: 0, filter: 8, flags: 10, fflags: 12, data: 16 };
/** The wait holds a thread of Node's pool, and the process cannot exit until that returns. */
const TIMEOUT = BigInt64Array.of(0n, 500_000_000n);

const watched = new Map<number, (status: number) => void>();
let queue: { fd: number; kevent: ReturnType<typeof lookUp> } | undefined;

export const kqueueWatcher: ExitWatcher = {
  start: () => void process.on("SIGCHLD", reapWatched),
  watchOrphan: (pid, onExit) => watchWithKqueue(pid, (status) => onExit(exitOf(status))),
};

function watchWithKqueue(pid: number, onExit: (status: number) => void): void {
  if (!queue) {
    const kevent = lookUp("int kevent(int, void *, int, void *, int, void *)");
    queue = { fd: lookUp("int kqueue()")(), kevent };
    awaitEvent(queue);
  }
  const change = Buffer.alloc(LAYOUT.bytes);
  change.writeUInt32LE(pid, LAYOUT.ident);
  change.writeInt16LE(EVFILT_PROC, LAYOUT.filter);
  change.writeUInt16LE(EV_ADD, LAYOUT.flags);
  change.writeUInt32LE(NOTE_EXIT + NOTE_EXITSTATUS, LAYOUT.fflags);
  if (queue.kevent(queue.fd, change, 1, null, 0, null) < 0) throw systemError("kevent");
  watched.set(pid, onExit);
}

function awaitEvent({ fd, kevent }: NonNullable<typeof queue>): void {
  const event = Buffer.alloc(LAYOUT.bytes);
  kevent.async(fd, null, 0, event, 1, TIMEOUT, (_error: unknown, count: number) => {
    const pid = count === 1 ? event.readUInt32LE(LAYOUT.ident) : 0;
    watched.get(pid)?.(event.readUInt16LE(LAYOUT.data));
    watched.delete(pid);
    awaitEvent({ fd, kevent });
  });
}
