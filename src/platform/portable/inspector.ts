import { execFile, execFileSync } from "node:child_process";
import type { Activity } from "../../protocol/keeper.js";
import { type ProcessInspector, TERMINAL_VARIABLE, type TreeIdentity } from "../posix/inspector.js";
import { isGone } from "../posix/signals.js";
import type { ProcessInfo, TcpPorts } from "../types/keeper.js";

const COLUMNS = "pid=,ppid=,pgid=,stat=,tty=,time=,lstart=,command=";
const ROW = /^ *(\d+) +(\d+) +(\d+) (\S+) +(\S+) +(\S+) +(\w+ +\w+ +\d+ [\d:]+ \d+) +(.*)$/gm;

/** The portable tier asks `ps` and `lsof`, and cannot see what a process waits for. */
export class PortableInspector implements ProcessInspector {
  readonly tier = "portable";
  readonly activitySeesRunnable = false;
  listingFault: string | undefined;
  private lastListing: Promise<unknown> = Promise.resolve();
  private nextListing: Promise<RegExpMatchArray[]> | undefined;

  constructor(readonly tierReason: string) {}

  activity(): Activity {
    return { reading: "unknown", polling: false, runnable: false };
  }

  async list(tree: TreeIdentity): Promise<ProcessInfo[]> {
    const rows = await this.listing();
    // A listing that lacks even the keeper proves nothing about any other process.
    this.listingFault = rows.some(([, pid]) => Number(pid) === process.pid) ? undefined : "`ps` is missing or fails";
    if (this.listingFault) return knownGroups(tree);
    const isLeader = (pid: number): boolean => pid === tree.session && pid !== tree.rootPid;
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
      onTerminal: tree.device === `/dev/${tty}`,
      hasVariable: line.includes(` ${TERMINAL_VARIABLE}=${tree.id}`),
    }));
    const found = new Map<number, ProcessInfo>();
    const gather = (process: ProcessInfo, detached: boolean): void => {
      if (found.has(process.pid) || isLeader(process.pid)) return;
      found.set(process.pid, { ...process, detached });
      for (const child of all.filter((row) => row.process.parent === process.pid)) {
        gather(child.process, detached || (tree.device.startsWith("/dev/") && !child.onTerminal));
      }
    };
    const root = tree.rootAlive && all.find(({ process }) => process.pid === tree.rootPid);
    if (root) gather(root.process, false);
    for (const { process, onTerminal, hasVariable } of all) {
      const inRootGroup = tree.rootAlive && process.group === tree.rootPid;
      if (hasVariable || onTerminal || inRootGroup || tree.known.get(process.pid) === process.started)
        gather(process, true);
    }
    return [...found.values()];
  }

  async ports(pids: number[]): Promise<TcpPorts> {
    const text =
      pids.length > 0 ? await output("lsof", ["-nPw", "-a", "-p", pids.join(","), "-iTCP", "-Ts", "-FnT"]) : "";
    return {
      listening: [...text.matchAll(/^n.*:(\d+)\nTST=LISTEN$/gm)].map(([, port]) => Number(port)),
      connected: [...text.matchAll(/^n(.*):\d+->\1:(\d+)$/gm)].map(([, , port]) => Number(port)),
    };
  }

  watchesFiles(): boolean {
    return false;
  }

  hasSleeper(): boolean {
    return false;
  }

  hasRunnableThread(): boolean {
    return false;
  }

  /** One `ps` runs at a time. Those who ask meanwhile share the next, since the one under way may be out of date. */
  private listing(): Promise<RegExpMatchArray[]> {
    this.nextListing ??= this.lastListing.then(async () => {
      this.nextListing = undefined;
      // "e" appends each process's environment to its command, and with it the terminal's id.
      return [...(await output("ps", ["axeww", "-o", COLUMNS])).matchAll(ROW)].filter((row) => row[4]?.[0] !== "Z");
    });
    this.lastListing = this.nextListing.catch(() => {});
    return this.nextListing;
  }
}

/** Returns all that can be known without a listing: the program's own process group, and those seen in the foreground. */
function knownGroups(tree: TreeIdentity): ProcessInfo[] {
  const groups = new Set([tree.rootPid, tree.foregroundGroup(), ...tree.known.keys()]);
  return [...groups]
    .filter((group) => group > 1 && group !== (tree.session === tree.rootPid ? 0 : tree.session))
    .filter((group) => !isGone(-group))
    .map((group) => ({
      pid: group,
      parent: group === tree.rootPid ? 0 : tree.rootPid,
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

export function reasonWithoutProc(): string {
  return process.env.TERMCUE_PROBE === "portable"
    ? "TERMCUE_PROBE=portable was set when the keeper started"
    : "this system has no Linux /proc";
}

/** Lists every process's parent once, since each run of `ps` takes milliseconds. */
export function parentLookupByPs(): (pid: number) => number | undefined {
  const text = execFileSync("ps", ["ax", "-o", "pid=,ppid="], { env, encoding: "utf8", maxBuffer: 2 ** 28 });
  const parents = new Map([...text.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]));
  return (pid) => parents.get(pid);
}

/** Both programs exit with 1 when nothing matches, so only their output counts. */
function output(file: string, args: string[]): Promise<string> {
  const options = { env, maxBuffer: 2 ** 28, timeout: PS_TIMEOUT_MS, killSignal: "SIGKILL" as const };
  return new Promise((resolve) => execFile(file, args, options, (_error, text) => resolve(text)));
}
