// Marks that a process keeps when it drops its environment, its session and its terminal, and that its children inherit.
// Each is the soft value of a limit that Linux has ignored since 2.6. Other systems have none.
import { realpathSync } from "node:fs";
import { usesProc } from "../../store/confinement.js";
import { fingerprint, type StateFolder } from "../../store/folders.js";
import { limitOf, setLimit } from "./limits.js";

const RLIMIT_RSS = 5;
const RLIMIT_LOCKS = 10;
/** Ids have eight digits in base 36. */
const IDS = 36n ** 8n;

const available = usesProc();

export class Brand {
  constructor(
    private readonly resource: number,
    private readonly base: bigint,
  ) {}

  numberOf(id: string): bigint {
    return this.base + BigInt(Number.parseInt(id, 36));
  }

  /** Pid 0 is this process. */
  put(pid: number, id: string | undefined): void {
    const [, hard] = (available && limitOf(pid, this.resource)) || [];
    if (hard === undefined) return;
    const soft = id === undefined ? hard : this.numberOf(id);
    if (soft <= hard) setLimit(pid, this.resource, [soft, hard]);
  }

  read(pid: number): string | undefined {
    const offset = ((available && limitOf(pid, this.resource)?.[0]) || 0n) - this.base;
    return offset >= 0n && offset < IDS ? offset.toString(36).padStart(8, "0") : undefined;
  }
}

export const TERMINAL_BRAND = new Brand(RLIMIT_LOCKS, 2n ** 42n);

/** An origin of one state folder is nothing to another. */
export function originBrand({ path }: StateFolder): Brand {
  return new Brand(RLIMIT_RSS, (BigInt(`0x${fingerprint(realpathSync(path)).slice(0, 5)}`) + 1n) << 42n);
}
