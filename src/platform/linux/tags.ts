// A process tag is stored as the soft value of a resource limit that Linux has ignored since 2.6.
import { realpathSync } from "node:fs";
import type { ProcessTag } from "../types/daemon.js";
import { limitOf, setLimit } from "./limits.js";

const RLIMIT_RSS = 5;
const RLIMIT_LOCKS = 10;
/** Ids have eight digits in base 36. */
const IDS = 36n ** 8n;

class LimitTag implements ProcessTag {
  constructor(
    private readonly resource: number,
    private readonly base: bigint,
  ) {}

  /** Returns the value of the limit that encodes this id. */
  limitFor(id: string): bigint {
    return this.base + BigInt(Number.parseInt(id, 36));
  }

  put(pid: number, id: string | undefined): void {
    const [, hard] = limitOf(pid, this.resource) ?? [];
    if (hard === undefined) return;
    const soft = id === undefined ? hard : this.limitFor(id);
    if (soft <= hard) setLimit(pid, this.resource, [soft, hard]);
  }

  read(pid: number): string | undefined {
    const offset = (limitOf(pid, this.resource)?.[0] ?? 0n) - this.base;
    return offset >= 0n && offset < IDS ? offset.toString(36).padStart(8, "0") : undefined;
  }
}

export const TERMINAL_TAG = new LimitTag(RLIMIT_LOCKS, 2n ** 42n);

/** The range of values depends on the state folder, so that one folder's origins mean nothing to another. */
export function originTag({ path }: { path: string }): ProcessTag {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(realpathSync(path)).digest("hex");
  return new LimitTag(RLIMIT_RSS, (BigInt(`0x${hash.slice(0, 5)}`) + 1n) << 42n);
}
