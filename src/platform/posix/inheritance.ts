// Gives a program what it would inherit if its caller had started it: limits, priority, processors and groups.
import { getPriority, setPriority } from "node:os";

/** Something that children inherit and another process can set. Values that print alike are the same. */
export interface Attribute<Value = unknown> {
  name: string;
  get(pid: number): Value | undefined;
  /** It may fail silently, or throw. */
  set(pid: number, value: Value): void;
  show(value: Value): string;
  /** What the keeper and the engine should have, whatever their first caller had. */
  unrestricted?: Value;
}

/** What a system lets the keeper copy from a caller to a program. */
export interface Inheritable {
  /** They are set in this order. */
  attributes: Attribute[];
  /** Returns a process's groups, the primary one first. It is absent where they cannot be read. */
  groupsOf?(pid: number): number[] | undefined;
  keeperGroups?: number[];
}

export const NICENESS: Attribute<number> = {
  name: "niceness",
  get: getPriority,
  set: setPriority,
  show: String,
  unrestricted: 0,
};

/** A process may end at any moment, and a change may be refused. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function liftRestrictions({ attributes }: Inheritable, pid: number): void {
  for (const { set, unrestricted } of attributes) if (unrestricted !== undefined) attempt(() => set(pid, unrestricted));
}

/** Membership is what counts, and the primary group may or may not be listed again among the others. */
const showGroups = (groups: number[] = []): string => [...new Set(groups)].join(",");

/** The attributes and groups that one caller has at the time of its call. */
export class Inheritance {
  private readonly wanted: unknown[];
  /** They are set only if they differ from the keeper's. */
  private readonly groups: number[] | undefined;

  constructor(
    private readonly system: Inheritable,
    callerPid: number,
  ) {
    this.wanted = system.attributes.map(({ get }) => (callerPid > 0 ? attempt(() => get(callerPid)) : undefined));
    const groups = system.groupsOf?.(callerPid);
    this.groups = showGroups(groups) === showGroups(system.keeperGroups) ? undefined : groups;
  }

  /** A process's groups cannot be set from outside, so a keeper that may do so takes them on while it starts one. */
  inCallersGroups<T>(action: (changed: boolean) => T): T {
    if (!this.groups || !attempt(() => joinGroups(this.groups))) return action(false);
    try {
      return action(true);
    } finally {
      joinGroups(this.system.keeperGroups);
    }
  }

  /** Returns what the process could not be given, with the remedy. */
  giveTo(pid: number): string | undefined {
    const differences = this.system.attributes.flatMap(({ name, get, set, show }, index) => {
      const wanted = this.wanted[index];
      const shown = (): string | undefined => attempt(() => show(get(pid)));
      if (wanted === undefined || shown() === show(wanted)) return [];
      attempt(() => set(pid, wanted));
      return shown() === show(wanted) ? [] : `${name} ${shown()}, not ${show(wanted)}`;
    });
    const [got, wanted] = this.groups ? [showGroups(this.system.groupsOf?.(pid)), showGroups(this.groups)] : [];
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
