import { openSync } from "node:fs";
import { cFunction, scratch, systemError } from "./libc.js";

const read = cFunction("intptr_t read(int, void *, size_t)");
const write = cFunction("intptr_t write(int, const void *, size_t)");
const close = cFunction("int close(int)");
const pipe = cFunction("int pipe(void *)");
const dup2 = cFunction("int dup2(int, int)");
const fcntl = cFunction("int fcntl(int, int, ...)");
const flock = cFunction("int flock(int, int)");

const [F_GETFD, F_SETFD, FD_CLOEXEC] = [1, 2, 1];
const [LOCK_EX, LOCK_NB] = [2, 4];

/** Unlike `fs`, these return -1 and build no exception when the call would block, which is the common case. */
export const readSome = (fd: number, into: Buffer): number => Number(read(fd, into, into.length));
export const writeSome = (fd: number, data: Buffer): number => Number(write(fd, data, data.length));

/** The descriptor is never closed, so the lock holds until the process ends. */
export const tryLock = (path: string): boolean => flock(openSync(path, "a"), LOCK_EX | LOCK_NB) === 0;

export function closeOnExec(fd: number): void {
  fcntl(fd, F_SETFD, "int", FD_CLOEXEC);
}

/** Node's own descriptors are close-on-exec, which tells them from inherited ones. */
export function closeInheritedDescriptors(): void {
  for (let fd = 3; fd < 1024; fd++) if (fcntl(fd, F_GETFD) === 0) close(fd);
}

/** Makes a real pipe. Node's pipes are sockets, which a program cannot open again as /dev/stderr. */
export function createPipe(): [reading: number, writing: number] {
  if (pipe(scratch) !== 0) throw systemError("pipe");
  const ends: [number, number] = [scratch.readInt32LE(0), scratch.readInt32LE(4)];
  ends.forEach(closeOnExec);
  return ends;
}

export function sendErrorsTo(path: string): void {
  const fd = openSync(path, "a", 0o600);
  dup2(fd, 2);
  close(fd);
}
