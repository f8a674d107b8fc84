// What Linux knows of processes, so that no check takes termcue's word for it.
import { existsSync, readdirSync, readFileSync } from "node:fs";

export const exists = (pid) => existsSync(`/proc/${pid}`);

export const isRunning = (pid) => exists(pid) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

/** What the keeper and the engine hold together. Zombies count as children. */
export function holdings({ keeperPid, enginePid }) {
  const both = (list) => list(keeperPid).length + list(enginePid).length;
  return {
    descriptors: both((pid) => readdirSync(`/proc/${pid}/fd`)),
    threads: both((pid) => readdirSync(`/proc/${pid}/task`)),
    children: both((pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []),
  };
}
