// What Linux says that a process uses.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

/** The time that all of its threads have spent on a core. Clock ticks would be too coarse. */
export function cpuMs(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  return threads.reduce(
    (sum, id) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`), 10) / 1e6,
    0,
  );
}

/** Of the keeper and the engine together. */
function bytesOf(field, { keeperPid, enginePid }) {
  const line = new RegExp(`^${field}:\\s*(\\d+)`, "m");
  const of = (pid) => 1024 * Number(line.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  return of(keeperPid) + of(enginePid);
}

export const residentBytes = (status) => bytesOf("VmRSS", status);

/** The most that was resident during an action. */
export async function peakBytes(status, action) {
  for (const pid of [status.keeperPid, status.enginePid]) writeFileSync(`/proc/${pid}/clear_refs`, "5");
  await action();
  return bytesOf("VmHWM", status);
}

/** Makes a job say so where it cannot run. */
export const onLinux = (what, job) => (process.platform === "linux" ? job : () => [{ what, termcue: "needs Linux" }]);
