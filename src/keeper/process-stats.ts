// Finds what a terminal's processes are doing: their ports, their use of the processor, and which is in front.
import type { Child, ProcessInfo } from "../platform/types/keeper.js";
import type { ProcessStats, StatsQuery } from "../protocol/keeper.js";

export async function processStatsOf(
  { pid: rootPid, processes }: Child,
  { jobOnly, thorough }: StatsQuery,
  nameOf: (process: ProcessInfo) => string,
): Promise<ProcessStats> {
  const all = await processes.list();
  const group = processes.foregroundGroup();
  const foreground = all.filter((process) => process.group === group);
  const innermost = foreground.findLast((member) => member.runnable) ?? foreground.at(-1);
  const { listening, connected } = await processes.ports(pidsOf(all));
  const ports = sorted(listening);
  // A shell whose own group is in the foreground is running no job.
  const job = new Set(group === rootPid ? [] : pidsOf(foreground));
  for (const { pid, parent } of all) if (job.has(parent)) job.add(pid);
  const working = jobOnly ? all.filter(({ pid }) => job.has(pid) || pid === rootPid) : all;
  const pids = pidsOf(working);
  const watchesFiles = thorough && processes.watchesFiles(pids);
  return {
    ports,
    jobPorts: ports.length > 0 ? sorted((await processes.ports([...job])).listening) : [],
    selfConnected: ports.filter((port) => connected.includes(port)),
    foreground: innermost && nameOf(innermost),
    cpuMs: cpuMsOf(all),
    runnable: foreground.some((member) => member.runnable),
    work: {
      pids,
      cpuMs: cpuMsOf(working),
      runnable: working.some((member) => member.runnable) || (!!thorough && processes.hasRunnableThread(pids)),
      watchesFiles,
      sleeps: watchesFiles && processes.hasSleeper(pids),
    },
  };
}

const pidsOf = (members: ProcessInfo[]): number[] => members.map(({ pid }) => pid);
const cpuMsOf = (members: ProcessInfo[]): number => members.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
const sorted = (ports: number[]): number[] => [...new Set(ports)].sort((a, b) => a - b);
