import type { Activity } from "../../protocol/keeper.js";
import { isStartedByKeeper } from "../children.js";
import { TERMINAL_BRAND } from "./brands.js";
import { childrenOf, linkOf, listProc, readProc, type Stat, statOf, treeOf } from "./proc.js";
import { sleepOf } from "./syscalls.js";
import { type Family, MARKER, type Process, type System } from "./system.js";

const RANK: Activity["reading"][] = ["no", "unknown", "shared", "alone"];
const TCP_LISTEN = "0A";

/** The kernel tier: asks /proc. */
export class LinuxSystem implements System {
  readonly tier = "kernel";
  readonly reason = "/proc shows which system call each thread sleeps in";

  activity(family: Family, group: number): Activity {
    const look = (): Stat[] => treeOf(family.rootPid).filter((stat) => stat.group === group);
    const members = look();
    const activity = activityOf(members, family.device);
    // The look is not atomic: in `cat | tr`, cat may have woken tr just after tr was seen asleep.
    const again = members.length > 1 && activity.reading !== "no" && !activity.runnable;
    return again ? activityOf(look(), family.device) : activity;
  }

  async processes(family: Family): Promise<Process[]> {
    const attached = family.rootAlive ? treeOf(family.rootPid) : [];
    const adopted = childrenOf(process.pid, process.pid)
      .filter((pid) => !isStartedByKeeper(pid))
      .map(treeOf)
      .filter((tree) => tree.some((stat) => belongs(stat, family)));
    const describe = (stat: Stat, orphan: boolean): Process => ({
      pid: stat.pid,
      parent: stat.parent,
      group: stat.group,
      command: commandOf(stat),
      started: stat.started,
      runnable: isRunnable(stat),
      cpuMs: stat.ticks * 10,
      detached: orphan || stat.session !== family.session,
    });
    return [...attached.map((stat) => describe(stat, false)), ...adopted.flat().map((stat) => describe(stat, true))];
  }

  async listeningPorts(pids: number[]): Promise<number[]> {
    const links = pids.flatMap((pid) => listProc(`${pid}/fd`).map((fd) => linkOf(pid, fd)));
    const sockets = new Set(links.filter((link) => link?.startsWith("socket:")));
    if (sockets.size === 0) return [];
    return `${readProc("net/tcp") ?? ""}${readProc("net/tcp6") ?? ""}`
      .split("\n")
      .map((line) => line.trim().split(/ +/))
      .filter((fields) => fields[3] === TCP_LISTEN && sockets.has(`socket:[${fields[9]}]`))
      .map((fields) => Number.parseInt(fields[1]?.split(":")[1] ?? "", 16));
  }
}

const isRunnable = (stat: Stat): boolean => stat.state === "R" || stat.state === "D";

function activityOf(members: Stat[], device: string): Activity {
  const activity: Activity = { reading: "no", polling: false, runnable: false };
  const note = (reading: Activity["reading"]): void => {
    if (RANK.indexOf(reading) > RANK.indexOf(activity.reading)) activity.reading = reading;
  };
  for (const stat of members) {
    const isTerminal = (fd: number): boolean => [device, "/dev/tty"].includes(linkOf(stat.pid, fd) ?? "");
    activity.runnable ||= isRunnable(stat);
    if (stat.state === "T" || stat.state === "t") continue;
    for (const thread of stat.threads) {
      const sleep = sleepOf(stat.pid, thread);
      if (sleep === "running") activity.runnable = true;
      // A thread that has just ended cannot be read either, and says that its process is at work.
      else if (sleep === "unknown" && !statOf(thread)) activity.runnable = true;
      else if (sleep === "unknown") note("unknown");
      else if (!sleep.inputs.some(isTerminal)) activity.polling ||= sleep.polls;
      else if (thread !== stat.pid || sleep.others || (sleep.inputs.length > 1 && !sleep.inputs.every(isTerminal)))
        note("shared");
      else if (stat.state === "S") {
        note("alone");
        activity.timeoutMs = sleep.timeoutMs;
      } else activity.runnable = true;
    }
  }
  return activity;
}

function belongs(stat: Stat, family: Family): boolean {
  if (family.known.get(stat.pid) === stat.started) return true;
  // The kernel gives out no pid that a session still bears, so this one is the program's unless it was reused since.
  const led = family.rootAlive || family.session !== family.rootPid;
  if (stat.session === family.session && (led || family.known.size === 0)) return true;
  const marker = new RegExp(`(?:^|\0)${MARKER}=(\\w+)`).exec(readProc(`${stat.pid}/environ`) ?? "")?.[1];
  if (marker) return marker === family.id;
  if (readProc(`${stat.pid}/limits`)?.includes(` ${TERMINAL_BRAND.numberOf(family.id)} `)) return true;
  return family.device !== "" && [0, 1, 2].some((fd) => linkOf(stat.pid, fd) === family.device);
}

function commandOf(stat: Stat): string {
  const line = Buffer.from(readProc(`${stat.pid}/cmdline`) ?? "", "latin1").toString();
  return line.replaceAll("\0", " ").trim() || stat.name;
}
