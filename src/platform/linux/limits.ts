// Reads and sets other processes' resource limits, which only Linux allows. Pid 0 is this process.
import { cFunction } from "../posix/libc.js";
import { readProc, usesProc } from "./proc.js";

export type Limit = [soft: bigint, hard: bigint];
export const UNLIMITED = 2n ** 64n - 1n;

const prlimit = cFunction("int prlimit(int, int, void *, void *)");
const pair = new BigUint64Array(2);

export function limitOf(pid: number, resource: number): Limit | undefined {
  if (prlimit(pid, resource, null, pair) === 0) return [pair[0] as bigint, pair[1] as bigint];
  // The call is refused for a process of another group, but anyone may read this table, which has a row for each.
  const row = usesProc() ? readProc(`${pid}/limits`)?.split("\n")[resource + 1] : undefined;
  return row?.match(/\d+|unlimited/g)?.map((word) => (word === "unlimited" ? UNLIMITED : BigInt(word))) as Limit;
}

/** Raising a hard limit takes a privilege. Without it, this comes as near as it can. */
export function setLimit(pid: number, resource: number, [soft, hard]: Limit): void {
  if (prlimit(pid, resource, BigUint64Array.of(soft, hard), null) === 0) return;
  const [, most] = limitOf(pid, resource) ?? [];
  if (most !== undefined) prlimit(pid, resource, BigUint64Array.of(soft < most ? soft : most, most), null);
}
