// What Linux lets the keeper copy from a caller to a program: limits, priorities, processors and groups.
import { type Attribute, type Inheritable, NICENESS } from "../posix/inheritance.js";
import { cFunction } from "../posix/libc.js";
import { type Limit, limitOf, setLimit, UNLIMITED } from "./limits.js";
import { readProc, usesProc } from "./proc.js";

const getAffinity = cFunction("int sched_getaffinity(int, size_t, void *)");
const setAffinity = cFunction("int sched_setaffinity(int, size_t, void *)");
const getPolicy = cFunction("int sched_getscheduler(int)");
const setPolicy = cFunction("int sched_setscheduler(int, int, void *)");
const syscall = cFunction("int syscall(long, long, long, long)");

/** The keys are Linux's resource numbers. The two that are missing hold process tags (see tags.ts). */
const LIMITS: Record<number, string> = {
  0: "CPU time",
  1: "file size",
  2: "data size",
  3: "stack size",
  4: "core file size",
  6: "processes",
  7: "open files",
  8: "locked memory",
  9: "virtual memory",
  11: "pending signals",
  12: "message queues",
  13: "raising its priority",
  14: "real-time priority",
  15: "real-time CPU time",
};
/** These limits would end the keeper or cut its logs. */
const HARMFUL_TO_KEEPER = [0, 1, 2, 6, 9];

const amount = (value: bigint): string => (value === UNLIMITED ? "unlimited" : String(value));
const unlessFailed = (result: number): number | undefined => (result < 0 ? undefined : result);

const limit = (resource: number, what: string): Attribute<Limit> => ({
  name: `limit on ${what}`,
  get: (pid) => limitOf(pid, resource),
  set: (pid, value) => setLimit(pid, resource, value),
  show: ([soft, hard]) => (soft === hard ? amount(soft) : `${amount(soft)} up to ${amount(hard)}`),
  unrestricted: HARMFUL_TO_KEEPER.includes(resource) ? [UNLIMITED, UNLIMITED] : undefined,
});

const MASK_BYTES = 128;
const PROCESSORS: Attribute<Buffer> = {
  name: "processors",
  get(pid) {
    const mask = Buffer.alloc(MASK_BYTES);
    return getAffinity(pid, MASK_BYTES, mask) === 0 ? mask : undefined;
  },
  set: (pid, mask) => setAffinity(pid, MASK_BYTES, mask),
  show: (mask) => `mask ${BigInt(`0x${Buffer.from(mask).reverse().toString("hex")}`).toString(16)}`,
  unrestricted: Buffer.alloc(MASK_BYTES, 0xff),
};

const SCHEDULING_POLICY: Attribute<number> = {
  name: "scheduling policy",
  get: (pid) => unlessFailed(getPolicy(pid)),
  set: (pid, value) => setPolicy(pid, value, Int32Array.of(0)),
  show: String,
  unrestricted: 0,
};

// glibc has no wrapper for these two calls.
const [IOPRIO_SET, IOPRIO_GET] = { x64: [251, 252], arm64: [30, 31] }[process.arch as string] ?? [];
const IOPRIO_WHO_PROCESS = 1;
const DISK_PRIORITY: Attribute<number> = {
  name: "disk priority",
  get: (pid) => IOPRIO_GET && unlessFailed(syscall(IOPRIO_GET, IOPRIO_WHO_PROCESS, pid, 0)),
  set: (pid, value) => syscall(IOPRIO_SET, IOPRIO_WHO_PROCESS, pid, value),
  show: (value) => `class ${value >> 13} level ${value & 7}`,
  unrestricted: 0,
};

function groupsOf(pid: number): number[] | undefined {
  const [, primary, others] =
    (usesProc() && /^Gid:\s+(\d+).*^Groups:([\d \t]*)/ms.exec(readProc(`${pid}/status`) ?? "")) || [];
  return primary === undefined ? undefined : [primary, ...(others?.match(/\d+/g) ?? [])].map(Number);
}

export const LINUX_INHERITABLE: Inheritable = {
  // The limits come first, since one of them may allow the priority.
  attributes: [
    ...Object.entries(LIMITS).map(([resource, what]) => limit(Number(resource), what)),
    NICENESS,
    PROCESSORS,
    SCHEDULING_POLICY,
    DISK_PRIORITY,
  ],
  groupsOf,
  keeperGroups: groupsOf(process.pid),
};
