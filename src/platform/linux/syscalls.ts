// Tells from /proc/PID/task/TID/syscall what a sleeping thread waits for.
import { readMemory, readProc } from "./proc.js";

type SyscallKind =
  | "read"
  | "sendfile"
  | "select"
  | "pselect"
  | "poll"
  | "ppoll"
  | "epoll"
  | "epollTimespec"
  | "sleep"
  /** A poll, a sleep or a futex wait that goes on after its process was stopped. */
  | "restart"
  /** io_uring, whose arguments do not show what it waits for. */
  | "opaque";

// From the kernel's syscall_64.tbl and asm-generic/unistd.h. readv and splice name their input first, as read does.
const SHARED: Record<number, SyscallKind> = { 426: "opaque", 441: "epollTimespec" };
export const TABLES: Record<string, Record<number, SyscallKind>> = {
  x64: {
    ...SHARED,
    0: "read",
    19: "read",
    275: "read",
    40: "sendfile",
    23: "select",
    270: "pselect",
    7: "poll",
    271: "ppoll",
    232: "epoll",
    281: "epoll",
    35: "sleep",
    230: "sleep",
    219: "restart",
  },
  arm64: {
    ...SHARED,
    63: "read",
    65: "read",
    76: "read",
    71: "sendfile",
    72: "pselect",
    73: "ppoll",
    22: "epoll",
    101: "sleep",
    115: "sleep",
    128: "restart",
  },
};
export const SYSCALLS = TABLES[process.arch];

/** What the system call in which a thread sleeps is waiting for. */
export interface BlockedCall {
  /** The descriptors that it wants to read. */
  inputs: number[];
  /** It would also wake when some descriptor can be written. */
  waitsToWrite: boolean;
  /** It is a `select`, `poll` or `epoll` on some descriptor. */
  polls: boolean;
  timeoutMs?: number;
  /** It waits only for time to pass. */
  sleeps?: boolean;
}

const NOTHING: BlockedCall = { inputs: [], waitsToWrite: false, polls: false };
const POLLIN = 1;
const POLLOUT = 4;
const LOWEST_ADDRESS = 4096;
/** FUTEX_WAIT and FUTEX_WAIT_BITSET, alone and with the flags for a private futex and for the wall clock. */
const FUTEX_WAITS = [0, 9].flatMap((operation) => [0, 128, 256, 384].map((flags) => operation + flags));

/** No program waits for a person among more descriptors than this, and each costs a look-up. */
const MAX_DESCRIPTORS = 1024;

export function blockedCallOf(pid: number, thread: number): BlockedCall | "running" | "unknown" {
  const text = readProc(`${pid}/task/${thread}/syscall`);
  if (text === undefined) return "unknown";
  if (text.startsWith("running")) return "running";
  const [number, ...words] = text.split(" ");
  const call = SYSCALLS?.[Number(number)];
  if (!call) return NOTHING;
  const pointer = (index: number): bigint => BigInt(words[index] as string);
  const int = (index: number): number => Number(BigInt.asIntN(32, pointer(index)));
  const millis = (index: number): number | undefined => (int(index) < 0 ? undefined : int(index));
  const time = (index: number, partsPerMs: number): number | undefined => {
    const data = pointer(index) ? readMemory(pid, pointer(index), 16) : undefined;
    return data && Number(data.readBigInt64LE(0)) * 1000 + Number(data.readBigInt64LE(8)) / partsPerMs;
  };

  switch (call) {
    case "read":
    case "sendfile":
      return { inputs: [int(call === "read" ? 0 : 1)], waitsToWrite: false, polls: false };
    case "select":
    case "pselect": {
      const [inputs, outputs] = [1, 2].map((index) => selectSet(pid, pointer(index), int(0)));
      if (!inputs || !outputs) return "unknown";
      const timeoutMs = time(4, call === "select" ? 1e3 : 1e6);
      return {
        inputs,
        waitsToWrite: outputs.length > 0,
        polls: inputs.length > 0,
        timeoutMs,
        sleeps: int(0) === 0 && timeoutMs !== undefined,
      };
    }
    case "poll":
    case "ppoll":
      return blockedOn(pollSet(pid, pointer(0), int(1)), call === "poll" ? millis(2) : time(2, 1e6));
    case "epoll":
    case "epollTimespec":
      return blockedOn(epollSet(pid, int(0)), call === "epoll" ? millis(3) : time(3, 1e6));
    case "sleep":
      return { ...NOTHING, sleeps: true };
    case "restart": {
      // The first call's arguments are still in place, and only poll's are an address and then a small count.
      const isPoll = pointer(0) >= LOWEST_ADDRESS && pointer(1) <= MAX_DESCRIPTORS && !FUTEX_WAITS.includes(int(1));
      return isPoll ? blockedOn(pollSet(pid, pointer(0), int(1)), millis(2)) : NOTHING;
    }
    case "opaque":
      return "unknown";
  }
}

type PollEntry = [fd: number, events: number];

function blockedOn(set: PollEntry[] | undefined, timeoutMs: number | undefined): BlockedCall | "unknown" {
  if (!set) return "unknown";
  const inputs = set.filter(([, events]) => events & POLLIN).map(([fd]) => fd);
  return { inputs, waitsToWrite: set.some(([, events]) => events & POLLOUT), polls: set.length > 0, timeoutMs };
}

function selectSet(pid: number, address: bigint, count: number): number[] | undefined {
  if (!address || count <= 0) return [];
  const size = Math.min(count, MAX_DESCRIPTORS);
  const bits = readMemory(pid, address, Math.ceil(size / 8));
  return bits && [...Array(size).keys()].filter((fd) => bits.readUInt8(fd >> 3) & (1 << (fd & 7)));
}

function pollSet(pid: number, address: bigint, count: number): PollEntry[] | undefined {
  if (count <= 0) return [];
  const size = Math.min(count, MAX_DESCRIPTORS);
  const data = readMemory(pid, address, size * 8);
  if (!data) return undefined;
  const entry = (index: number): PollEntry => [data.readInt32LE(index * 8), data.readInt16LE(index * 8 + 4)];
  return [...Array(size).keys()].map(entry).filter(([fd]) => fd >= 0);
}

function epollSet(pid: number, fd: number): PollEntry[] | undefined {
  const entries = readProc(`${pid}/fdinfo/${fd}`)?.matchAll(/^tfd: *(\d+) events: *(\w+)/gm);
  const entry = ([, target, events]: RegExpMatchArray): PollEntry => [
    Number(target),
    Number.parseInt(events ?? "", 16),
  ];
  return entries && [...entries].slice(0, MAX_DESCRIPTORS).map(entry);
}
