// Gives a program what it would inherit if its caller had started it: limits, priority, processors and groups.
import { getPriority, setPriority } from "node:os";
import { usesProc } from "../../store/confinement.js";
import { libc } from "../libc.js";
import { type Limit, limitOf, setLimit, UNLIMITED } from "./limits.js";
import { readProc } from "./proc.js";

/** Something that children inherit and another process can set. Values that print alike are the same. */
interface Attribute<Value = unknown> {
  name: string;
  get(pid: number): Value | undefined;
  /** It may fail without a word, or throw. */
  set(pid: number, value: Value): void;
  show(value: Value): string;
  /** What the keeper and the engine should have, whatever their first caller had. */
  unrestricted?: Value;
}

const linux = process.platform === "linux";

/** By Linux's numbers. The gaps are termcue's own marks (see brands.ts). */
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
/** Those that would end the keeper or cut its logs. */
const IN_KEEPERS_WAY = [0, 1, 2, 6, 9];

const amount = (value: bigint): string => (value === UNLIMITED ? "unlimited" : String(value));

const limit = (resource: number, what: string): Attribute<Limit> => ({
  name: `limit on ${what}`,
  get: (pid) => limitOf(pid, resource),
  set: (pid, value) => setLimit(pid, resource, value),
  show: ([soft, hard]) => (soft === hard ? amount(soft) : `${amount(soft)} up to ${amount(hard)}`),
  unrestricted: IN_KEEPERS_WAY.includes(resource) ? [UNLIMITED, UNLIMITED] : undefined,
});

const niceness: Attribute<number> = {
  name: "niceness",
  get: getPriority,
  set: setPriority,
  show: String,
  unrestricted: 0,
};

function linuxScheduling(): Attribute[] {
  const MASK_BYTES = 128;
  const [getAffinity, setAffinity] = ["get", "set"].map((verb) =>
    libc.func(`int sched_${verb}affinity(int, size_t, void *)`),
  );
  const processors: Attribute<Buffer> = {
    name: "processors",
    get(pid) {
      const mask = Buffer.alloc(MASK_BYTES);
      return getAffinity?.(pid, MASK_BYTES, mask) === 0 ? mask : undefined;
    },
    set: (pid, mask) => setAffinity?.(pid, MASK_BYTES, mask),
    show: (mask) => `mask ${BigInt(`0x${Buffer.from(mask).reverse().toString("hex")}`).toString(16)}`,
    unrestricted: Buffer.alloc(MASK_BYTES, 0xff),
  };

  const orNothing = (result: number): number | undefined => (result < 0 ? undefined : result);
  const getPolicy = libc.func("int sched_getscheduler(int)");
  const setPolicy = libc.func("int sched_setscheduler(int, int, void *)");
  const policy: Attribute<number> = {
    name: "scheduling policy",
    get: (pid) => orNothing(getPolicy(pid)),
    set: (pid, value) => setPolicy(pid, value, Int32Array.of(0)),
    show: String,
    unrestricted: 0,
  };

  // glibc has no wrapper for these two calls.
  const [ioprioSet, ioprioGet] = { x64: [251, 252], arm64: [30, 31] }[process.arch as string] ?? [];
  const syscall = libc.func("int syscall(long, long, long, long)");
  const ONE_PROCESS = 1;
  const diskPriority: Attribute<number> = {
    name: "disk priority",
    get: (pid) => ioprioGet && orNothing(syscall(ioprioGet, ONE_PROCESS, pid, 0)),
    set: (pid, value) => syscall(ioprioSet, ONE_PROCESS, pid, value),
    show: (value) => `class ${value >> 13} level ${value & 7}`,
    unrestricted: 0,
  };
  return [processors, policy, diskPriority];
}

/** The limits come first, since one of them may allow the priority. */
const ATTRIBUTES: Attribute[] = linux
  ? [...Object.entries(LIMITS).map(([resource, what]) => limit(Number(resource), what)), niceness, ...linuxScheduling()]
  : [niceness];

/** A process may end at any moment, and a change may be refused. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Frees one of termcue's own processes from what it inherited from its first caller, as far as the system allows. */
export function liftRestrictions(pid: number): void {
  for (const { set, unrestricted } of ATTRIBUTES) if (unrestricted !== undefined) attempt(() => set(pid, unrestricted));
}

/** The primary one first. */
function groupsOf(pid: number): number[] | undefined {
  const [, primary, others] =
    (usesProc() && /^Gid:\s+(\d+).*^Groups:([\d \t]*)/ms.exec(readProc(`${pid}/status`) ?? "")) || [];
  return primary === undefined ? undefined : [primary, ...(others?.match(/\d+/g) ?? [])].map(Number);
}

const ownGroups = groupsOf(process.pid);

/** Membership is what counts, and the primary group may or may not be listed again among the others. */
const showGroups = (groups: number[] = []): string => [...new Set(groups)].join(",");

/** What one caller has, as of its call. */
export class Inheritance {
  private readonly wanted: unknown[];
  /** Only if they differ from the keeper's. */
  private readonly groups: number[] | undefined;

  constructor(callerPid: number) {
    this.wanted = ATTRIBUTES.map(({ get }) => (callerPid > 0 ? attempt(() => get(callerPid)) : undefined));
    const groups = groupsOf(callerPid);
    this.groups = showGroups(groups) === showGroups(ownGroups) ? undefined : groups;
  }

  /** A process's groups cannot be set from outside, so a keeper that may do so takes them on while it starts one. */
  inCallersGroups<T>(action: (changed: boolean) => T): T {
    if (!this.groups || !attempt(() => joinGroups(this.groups))) return action(false);
    try {
      return action(true);
    } finally {
      joinGroups(ownGroups);
    }
  }

  /** Returns what the process could not be given, with the remedy. */
  giveTo(pid: number): string | undefined {
    const differences = ATTRIBUTES.flatMap(({ name, get, set, show }, index) => {
      const wanted = this.wanted[index];
      const shown = (): string | undefined => attempt(() => show(get(pid)));
      if (wanted === undefined || shown() === show(wanted)) return [];
      attempt(() => set(pid, wanted));
      return shown() === show(wanted) ? [] : `${name} ${shown()}, not ${show(wanted)}`;
    });
    const [got, wanted] = this.groups ? [showGroups(groupsOf(pid)), showGroups(this.groups)] : [];
    if (got !== wanted) differences.push(`groups ${got}, not ${wanted}`);
    if (differences.length === 0) return undefined;
    return (
      `it runs with ${differences.join("; ")}. termcue inherited that from the call that started it. ` +
      "To change it, run `termcue stop` once its programs have ended, or set TERMCUE_HOME to another folder"
    );
  }
}

function joinGroups([primary = 0, ...others]: number[] = []): true {
  process.setgroups?.(others);
  process.setgid?.(primary);
  return true;
}
