// Finds what a terminal's processes are doing: their ports, their use of the processor, and which is in front.
import type { Child, ProcessInfo } from "../platform/types/keeper.js";
import type { ProcessStats } from "../protocol/keeper.js";

export async function processStatsOf(
  { pid: rootPid, processes }: Child,
  nameOf: (process: ProcessInfo) => string,
): Promise<ProcessStats> {
  const all = await processes.list();
  const group = processes.foregroundGroup();
  const foreground = all.filter((process) => process.group === group);
  const innermost = foreground.findLast((member) => member.runnable) ?? foreground.at(-1);
  const portsOf = async (pids: number[]): Promise<number[]> =>
    [...new Set(await processes.listeningPorts(pids))].sort((a, b) => a - b);
  const ports = await portsOf(all.map(({ pid }) => pid));
  // A shell whose own group is in the foreground is running no job.
  const job = new Set(group === rootPid ? [] : foreground.map(({ pid }) => pid));
  for (const { pid, parent } of all) if (job.has(parent)) job.add(pid);
  return {
    ports,
    jobPorts: ports.length > 0 ? await portsOf([...job]) : [],
    foreground: innermost && nameOf(innermost),
    cpuMs: all.reduce((sum, { cpuMs }) => sum + cpuMs, 0),
    runnable: foreground.some((member) => member.runnable),
  };
}
