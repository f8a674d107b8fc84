// What a terminal's processes are doing: their ports, their use of the processor, and which is in front.
import type { ProcessStats } from "../protocol/keeper.js";
import type { Process, System } from "./system/system.js";

/** `all` has parents first. `group` is in the foreground; if it is the root's, a shell there is running no job. */
export async function surveyOf(
  all: Process[],
  { group, rootPid }: { group: number; rootPid: number },
  system: System,
  nameOf: (process: Process) => string,
): Promise<ProcessStats> {
  const foreground = all.filter((process) => process.group === group);
  const innermost = foreground.findLast((member) => member.runnable) ?? foreground.at(-1);
  const portsOf = async (pids: number[]): Promise<number[]> =>
    [...new Set(await system.listeningPorts(pids))].sort((a, b) => a - b);
  const ports = await portsOf(all.map(({ pid }) => pid));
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
