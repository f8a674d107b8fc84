import { execFile, execFileSync } from "node:child_process";
import type { Activity } from "../../protocol/keeper.js";
import { isGone } from "./signals.js";
import { type Family, MARKER, type Process, type System } from "./system.js";

const COLUMNS = "pid=,ppid=,pgid=,stat=,tty=,time=,lstart=,command=";
const ROW = /^ *(\d+) +(\d+) +(\d+) (\S+) +(\S+) +(\S+) +(\w+ +\w+ +\d+ [\d:]+ \d+) +(.*)$/gm;

/** The portable tier: asks `ps` and `lsof`, and cannot see what a process waits for. */
export class PortableSystem implements System {
  readonly tier = "portable";
  listingFault: string | undefined;
  private lastListing: Promise<unknown> = Promise.resolve();
  private nextListing: Promise<RegExpMatchArray[]> | undefined;

  constructor(readonly reason: string) {}

  activity(): Activity {
    return { reading: "unknown", polling: false, runnable: false };
  }

  async processes(family: Family): Promise<Process[]> {
    const rows = await this.listing();
    // A listing that lacks even the keeper proves nothing about any other process.
    this.listingFault = rows.some(([, pid]) => Number(pid) === process.pid) ? undefined : "`ps` is missing or fails";
    if (this.listingFault) return knownGroups(family);
    const isLeader = (pid: number): boolean => pid === family.session && pid !== family.rootPid;
    const all = rows.map(([, pid, parent, group, state = "", tty, time = "", started = "", line = ""]) => ({
      process: {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        // Where the arguments end and the environment begins cannot be told, so only the program is named.
        command: line.split(" ", 1)[0] ?? "",
        started,
        runnable: /^[RDU]/.test(state),
        cpuMs: time.split(/[-:]/).reduce((sum, part) => sum * 60 + Number(part), 0) * 1000,
        detached: false,
      },
      onTerminal: family.device === `/dev/${tty}`,
      marked: line.includes(` ${MARKER}=${family.id}`),
    }));
    const found = new Map<number, Process>();
    const gather = (process: Process, detached: boolean): void => {
      if (found.has(process.pid) || isLeader(process.pid)) return;
      found.set(process.pid, { ...process, detached });
      for (const child of all.filter((row) => row.process.parent === process.pid)) {
        gather(child.process, detached || (family.device.startsWith("/dev/") && !child.onTerminal));
      }
    };
    const root = family.rootAlive && all.find(({ process }) => process.pid === family.rootPid);
    if (root) gather(root.process, false);
    for (const { process, onTerminal, marked } of all) {
      const inRootGroup = family.rootAlive && process.group === family.rootPid;
      if (marked || onTerminal || inRootGroup || family.known.get(process.pid) === process.started)
        gather(process, true);
    }
    return [...found.values()];
  }

  async listeningPorts(pids: number[]): Promise<number[]> {
    if (pids.length === 0) return [];
    const text = await output("lsof", ["-nPw", "-a", "-p", pids.join(","), "-iTCP", "-sTCP:LISTEN", "-Fn"]);
    return [...text.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port));
  }

  /** One `ps` runs at a time. Those who ask meanwhile share the next, since the one under way may be out of date. */
  private listing(): Promise<RegExpMatchArray[]> {
    this.nextListing ??= this.lastListing.then(async () => {
      this.nextListing = undefined;
      // "e" appends each process's environment to its command, and with it the marker.
      return [...(await output("ps", ["axeww", "-o", COLUMNS])).matchAll(ROW)].filter((row) => row[4]?.[0] !== "Z");
    });
    this.lastListing = this.nextListing.catch(() => {});
    return this.nextListing;
  }
}

/** All that can be known without a listing: the program's own process group, and those seen in the foreground. */
function knownGroups(family: Family): Process[] {
  const groups = new Set([family.rootPid, family.foregroundGroup(), ...family.known.keys()]);
  return [...groups]
    .filter((group) => group > 1 && group !== (family.session === family.rootPid ? 0 : family.session))
    .filter((group) => !isGone(-group))
    .map((group) => ({
      pid: group,
      parent: group === family.rootPid ? 0 : family.rootPid,
      group,
      command: "a process group",
      started: "",
      runnable: false,
      cpuMs: 0,
      detached: false,
      wholeGroup: true,
    }));
}

const PS_TIMEOUT_MS = 10_000;
const env = { PATH: `${process.env.PATH}:/bin:/usr/bin:/usr/sbin`, LC_ALL: "C" };

/** Every process's parent. */
export function parentsByPs(): Map<number, number> {
  const text = execFileSync("ps", ["ax", "-o", "pid=,ppid="], { env, encoding: "utf8", maxBuffer: 2 ** 28 });
  return new Map([...text.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]));
}

/** Both programs exit with 1 when nothing matches, so only their output counts. */
function output(file: string, args: string[]): Promise<string> {
  const options = { env, maxBuffer: 2 ** 28, timeout: PS_TIMEOUT_MS, killSignal: "SIGKILL" as const };
  return new Promise((resolve) => execFile(file, args, options, (_error, text) => resolve(text)));
}
