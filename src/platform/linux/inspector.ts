import type { Activity } from "../../protocol/keeper.js";
import { type ProcessInspector, TERMINAL_VARIABLE, type TreeIdentity } from "../posix/inspector.js";
import type { ProcessInfo, TcpPorts } from "../types/keeper.js";
import { childrenOf, linkOf, listProc, readProc, readProcStart, type Stat, statOf, treeOf } from "./proc.js";
import { isStartedByKeeper } from "./subreaper.js";
import { blockedCallOf } from "./syscalls.js";
import { TERMINAL_TAG } from "./tags.js";

const RANK: Activity["reading"][] = ["no", "unknown", "shared", "alone"];
const TCP_LISTEN = "0A";

/** The kernel tier reads /proc, which shows what each thread waits for. */
export class ProcInspector implements ProcessInspector {
  readonly tier = "kernel";
  readonly activitySeesRunnable = true;
  readonly tierReason = "/proc shows which system call each thread sleeps in";

  activity(tree: TreeIdentity, group: number): Activity {
    const foreground = (): Stat[] => treeOf(tree.rootPid).filter((stat) => stat.group === group);
    const members = foreground();
    const activity = activityOf(members, tree.device);
    // Reading them is not atomic: in `cat | tr`, cat may have woken tr just after tr was seen asleep.
    const again = members.length > 1 && activity.reading !== "no" && !activity.runnable;
    return again ? activityOf(foreground(), tree.device) : activity;
  }

  async list(tree: TreeIdentity): Promise<ProcessInfo[]> {
    const attached = tree.rootAlive ? treeOf(tree.rootPid) : [];
    const adopted = childrenOf(process.pid, process.pid)
      .filter((pid) => !isStartedByKeeper(pid))
      .map(treeOf)
      .filter((subtree) => subtree.some((stat) => belongs(stat, tree)));
    const describe = (stat: Stat, orphan: boolean): ProcessInfo => ({
      pid: stat.pid,
      parent: stat.parent,
      group: stat.group,
      command: commandOf(stat),
      started: stat.started,
      runnable: isRunnable(stat),
      cpuMs: stat.ticks * 10,
      detached: orphan || stat.session !== tree.session,
    });
    return [...attached.map((stat) => describe(stat, false)), ...adopted.flat().map((stat) => describe(stat, true))];
  }

  async ports(pids: number[]): Promise<TcpPorts> {
    const links = pids.flatMap((pid) => listProc(`${pid}/fd`).map((fd) => linkOf(pid, fd)));
    const sockets = new Set(links.filter((link) => link?.startsWith("socket:")));
    const ports: TcpPorts = { listening: [], connected: [] };
    if (sockets.size === 0) return ports;
    for (const line of `${readProc("net/tcp") ?? ""}${readProc("net/tcp6") ?? ""}`.split("\n")) {
      const fields = line.trim().split(/ +/);
      if (!sockets.has(`socket:[${fields[9]}]`)) continue;
      const [host, port = "", peerHost, peerPort = ""] = `${fields[1]}:${fields[2]}`.split(":");
      if (fields[3] === TCP_LISTEN) ports.listening.push(Number.parseInt(port, 16));
      else if (host === peerHost) ports.connected.push(Number.parseInt(peerPort, 16));
    }
    return ports;
  }

  /** Some libraries open an inotify descriptor and never use it, so only one with a watch counts. */
  watchesFiles(pids: number[]): boolean {
    const hasWatch = (pid: number, fd: number): boolean =>
      linkOf(pid, fd) === "anon_inode:inotify" && !!readProcStart(`${pid}/fdinfo/${fd}`)?.includes("inotify wd:");
    return pids.some((pid) => listProc(`${pid}/fd`).some((fd) => hasWatch(pid, fd)));
  }

  hasSleeper(pids: number[]): boolean {
    return pids.map((pid) => blockedCallOf(pid, pid)).some((call) => typeof call === "object" && call.sleeps);
  }

  hasRunnableThread(pids: number[]): boolean {
    const runs = (pid: number, thread: number): boolean =>
      /\) [RD] [^)]*$/.test(readProc(`${pid}/task/${thread}/stat`) ?? "");
    return pids.some((pid) => listProc(`${pid}/task`).some((thread) => runs(pid, thread)));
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
      const call = blockedCallOf(stat.pid, thread);
      if (call === "running") activity.runnable = true;
      // A thread that has just ended cannot be read either, and says that its process is at work.
      else if (call === "unknown" && !statOf(thread)) activity.runnable = true;
      else if (call === "unknown") note("unknown");
      else if (!call.inputs.some(isTerminal)) activity.polling ||= call.polls;
      else if (thread !== stat.pid || call.waitsToWrite || (call.inputs.length > 1 && !call.inputs.every(isTerminal)))
        note("shared");
      else if (stat.state === "S") {
        note("alone");
        activity.timeoutMs = call.timeoutMs;
      } else activity.runnable = true;
    }
  }
  return activity;
}

function belongs(stat: Stat, tree: TreeIdentity): boolean {
  if (tree.known.get(stat.pid) === stat.started) return true;
  // The kernel gives out no pid that a session still uses, so this one is the program's unless it was reused since.
  const led = tree.rootAlive || tree.session !== tree.rootPid;
  if (stat.session === tree.session && (led || tree.known.size === 0)) return true;
  const variable = new RegExp(`(?:^|\0)${TERMINAL_VARIABLE}=(\\w+)`).exec(readProc(`${stat.pid}/environ`) ?? "")?.[1];
  if (variable) return variable === tree.id;
  if (readProc(`${stat.pid}/limits`)?.includes(` ${TERMINAL_TAG.limitFor(tree.id)} `)) return true;
  return tree.device !== "" && [0, 1, 2].some((fd) => linkOf(stat.pid, fd) === tree.device);
}

function commandOf(stat: Stat): string {
  const line = Buffer.from(readProc(`${stat.pid}/cmdline`) ?? "", "latin1").toString();
  return line.replaceAll("\0", " ").trim() || stat.name;
}
