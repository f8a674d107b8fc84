// The calls into the C library that Node lacks.
import { openSync } from "node:fs";
import { constants } from "node:os";
import koffi from "koffi";

const darwin = process.platform === "darwin";
export const libc = koffi.load(darwin ? "libSystem.B.dylib" : null);

const c = {
  read: libc.func("intptr_t read(int, void *, size_t)"),
  write: libc.func("intptr_t write(int, const void *, size_t)"),
  close: libc.func("int close(int)"),
  pipe: libc.func("int pipe(void *)"),
  dup2: libc.func("int dup2(int, int)"),
  poll: libc.func("int poll(void *, unsigned long, int)"),
  ioctl: libc.func("int ioctl(int, unsigned long, ...)"),
  fcntl: libc.func("int fcntl(int, int, ...)"),
  flock: libc.func("int flock(int, int)"),
  tcgetattr: libc.func("int tcgetattr(int, void *)"),
  tcsetattr: libc.func("int tcsetattr(int, int, void *)"),
  tcflush: libc.func("int tcflush(int, int)"),
  tcgetpgrp: libc.func("int tcgetpgrp(int)"),
  getsockopt: libc.func("int getsockopt(int, int, int, void *, void *)"),
  waitpid: libc.func("int waitpid(int, void *, int)"),
  waitid: libc.func("int waitid(int, int, void *, int)"),
  getsid: libc.func("int getsid(int)"),
  yield: libc.func("int sched_yield()"),
  spawn: libc.func("int posix_spawn(void *, const char *, void *, void *, const char **, const char **)"),
  actionsInit: libc.func("int posix_spawn_file_actions_init(void *)"),
  actionsDup: libc.func("int posix_spawn_file_actions_adddup2(void *, int, int)"),
  actionsDestroy: libc.func("int posix_spawn_file_actions_destroy(void *)"),
  attributesInit: libc.func("int posix_spawnattr_init(void *)"),
  attributesFlags: libc.func("int posix_spawnattr_setflags(void *, short)"),
  attributesDefaults: libc.func("int posix_spawnattr_setsigdefault(void *, void *)"),
  attributesDestroy: libc.func("int posix_spawnattr_destroy(void *)"),
};

const TERMIOS = darwin
  ? { lflag: 24, vmin: 48, vtime: 49, ICANON: 0x100, ISIG: 0x80, ECHO: 8 }
  : { lflag: 12, vmin: 23, vtime: 22, ICANON: 2, ISIG: 1, ECHO: 8 };
const [F_GETFD, F_SETFD, FD_CLOEXEC] = [1, 2, 1];
/** BRKINT, ICRNL, IXON, IXANY, IMAXBEL and IUTF8. */
const INPUT_MODES = 0x2 | 0x100 | (darwin ? 0x200 : 0x400) | 0x800 | 0x2000 | 0x4000;
const POLLIN = 1;
const DARWIN_FIONREAD = 0x4004667f;
const LOCK_EX_NB = 2 | 4;
const [WNOHANG, WEXITED, LINUX_WNOWAIT] = [1, 4, 0x1000000];
const SPAWN_SETSIGDEF = 4;
const SPAWN_SETSID = darwin ? 0x400 : 0x80;
const PR_SET_CHILD_SUBREAPER = 36;
const PEER_PID = darwin ? { level: 0, option: 2, bytes: 4 } : { level: 1, option: 17, bytes: 12 };

/** Large enough for any of the structures that the calls below fill in. */
const scratch = Buffer.alloc(256);

/** The longest line that a terminal in line mode takes, without its line end. It drops the rest. */
export const LINE_MODE_BYTES = darwin ? 1023 : 4095;

/** Unlike `fs`, these return -1 and build no exception when the call would block, which is the common case. */
export const readSome = (fd: number, into: Buffer): number => Number(c.read(fd, into, into.length));
export const writeSome = (fd: number, data: Buffer): number => Number(c.write(fd, data, data.length));

export const foregroundGroup = (master: number): number => c.tcgetpgrp(master);

/** Lets a process that waits for this core have it first. */
export const yieldCore = (): void => void c.yield();

/** Holds until the process ends. */
export const tryLock = (fd: number): boolean => c.flock(fd, LOCK_EX_NB) === 0;

export function closeOnExec(fd: number): void {
  c.fcntl(fd, F_SETFD, "int", FD_CLOEXEC);
}

/** Closes what the first caller left open, such as a lock or the end of a pipeline. Node's own are close-on-exec. */
export function closeInheritedDescriptors(): void {
  for (let fd = 3; fd < 1024; fd++) if (c.fcntl(fd, F_GETFD) === 0) c.close(fd);
}

export interface LineDiscipline {
  canonical: boolean;
  echo: boolean;
  signals: boolean;
  /** A read gives up after this long. */
  readTimeoutMs?: number;
}

export function lineDiscipline(master: number): LineDiscipline {
  c.tcgetattr(master, scratch);
  const flags = scratch.readUInt32LE(TERMIOS.lflag);
  const canonical = (flags & TERMIOS.ICANON) !== 0;
  const timed = !canonical && scratch[TERMIOS.vmin] === 0;
  return {
    canonical,
    echo: (flags & TERMIOS.ECHO) !== 0,
    signals: (flags & TERMIOS.ISIG) !== 0,
    readTimeoutMs: timed ? scratch.readUInt8(TERMIOS.vtime) * 100 : undefined,
  };
}

/** Gives a new terminal the input modes of a terminal emulator's, so that erasing knows UTF-8. */
export function setInputModes(slave: number): void {
  c.tcgetattr(slave, scratch);
  scratch.writeUInt32LE(INPUT_MODES, 0);
  c.tcsetattr(slave, 0, scratch);
}

export function discardUnreadInput(slave: number): void {
  c.tcflush(slave, darwin ? 1 : 0);
}

/** On Linux only `poll` first waits for input that is still on its way; on macOS `poll` does not take terminals. */
export function hasUnreadInput(slave: number): boolean {
  if (darwin) return c.ioctl(slave, DARWIN_FIONREAD, "void *", scratch) === 0 && scratch.readInt32LE(0) > 0;
  scratch.writeInt32LE(slave, 0);
  scratch.writeInt32LE(POLLIN, 4);
  return c.poll(scratch, 1, 0) > 0 && scratch.readInt16LE(6) === POLLIN;
}

/** A real pipe, as its reading and its writing end. Node's are sockets, which a program cannot open again as /dev/stderr. */
export function createPipe(): [number, number] {
  if (c.pipe(scratch) !== 0) throw systemError("pipe");
  const ends: [number, number] = [scratch.readInt32LE(0), scratch.readInt32LE(4)];
  ends.forEach(closeOnExec);
  return ends;
}

/** Makes a file this process's standard error. */
export function sendErrorsTo(path: string): void {
  const fd = openSync(path, "a", 0o600);
  c.dup2(fd, 2);
  c.close(fd);
}

/**
 * Starts a program in a new session, with these as its standard streams, no environment and no signal ignored.
 * Node's `spawn` would copy this whole process first, and reports death by a real-time signal as status 0.
 */
export function spawnInSession(argv: string[], streams: [number, number, number]): number {
  const [actions, attributes] = [Buffer.alloc(512), Buffer.alloc(512)];
  // `sigfillset` leaves out two signals of glibc's own, which the program would then ignore.
  const signals = Buffer.alloc(128, 0xff);
  c.actionsInit(actions);
  for (const [target, source] of streams.entries()) c.actionsDup(actions, source, target);
  c.attributesInit(attributes);
  c.attributesDefaults(attributes, signals);
  c.attributesFlags(attributes, SPAWN_SETSIGDEF | SPAWN_SETSID);
  const errno = c.spawn(scratch, argv[0], actions, attributes, [...argv, null], [null]);
  c.actionsDestroy(actions);
  c.attributesDestroy(attributes);
  if (errno !== 0) throw systemError("posix_spawn", errno);
  return scratch.readInt32LE(0);
}

/** Collects a child that has ended, and returns its status as `wait` encodes it. */
export function reap(pid: number): number | undefined {
  return c.waitpid(pid, scratch, WNOHANG) === pid ? scratch.readInt32LE(0) : undefined;
}

/** Linux only: some child that has ended, which is left to be collected; or 0. */
export function endedChild(): number {
  const PID_OFFSET = 16;
  scratch.writeInt32LE(0, PID_OFFSET);
  return c.waitid(0, 0, scratch, WEXITED | WNOHANG | LINUX_WNOWAIT) === 0 ? scratch.readInt32LE(PID_OFFSET) : 0;
}

export const sessionOf = (pid: number): number => c.getsid(pid);

/** Linux only: descendants whose parent ends become children of this process. */
export function adoptOrphans(): void {
  libc.func("int prctl(int, ...)")(PR_SET_CHILD_SUBREAPER, "long", 1, "long", 0, "long", 0, "long", 0);
}

/** The process at the other end of a Unix socket; 0 if it cannot be seen from here. */
export function peerPid(socket: number): number {
  const length = Int32Array.of(PEER_PID.bytes);
  return c.getsockopt(socket, PEER_PID.level, PEER_PID.option, scratch, length) === 0 ? scratch.readInt32LE(0) : 0;
}

export function systemError(call: string, errno: number = koffi.errno()): Error {
  const code = Object.entries(constants.errno).find(([, value]) => value === errno)?.[0];
  return Object.assign(new Error(`${call}: ${code ?? errno}`), { code });
}
