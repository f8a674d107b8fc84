// Reads /proc. A process may end or turn setuid at any moment, so every read may come back empty.
import { closeSync, existsSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";

const page = Buffer.allocUnsafe(16384);

/** Tells whether termcue may read /proc. */
export function usesProc(): boolean {
  return process.platform === "linux" && process.env.TERMCUE_PROBE !== "portable" && existsSync("/proc/self/ns");
}

function orNothing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * Opening these files costs more than reading them, and a run of quick turns reads the same few. They stay open for far
 * less time than it takes a pid to be used again.
 */
const OPEN_LIMIT = { files: 32, ms: 100 };
const openFiles = new Map<string, number>();

function closeOpenFiles(): void {
  for (const fd of openFiles.values()) closeSync(fd);
  openFiles.clear();
}

/** `use` gives nothing if the file has gone stale, as a process's memory does when it starts another program. */
function withFile<T>(path: string, use: (fd: number) => T | undefined): T | undefined {
  const known = openFiles.get(path);
  const found = known === undefined ? undefined : orNothing(() => use(known));
  if (found !== undefined) return found;
  const fd = orNothing(() => openSync(`/proc/${path}`, "r"));
  if (fd === undefined) return undefined;
  const result = orNothing(() => use(fd));
  if (known !== undefined || openFiles.size >= OPEN_LIMIT.files || !/\/(stat|children|syscall|mem)$/.test(path))
    closeSync(fd);
  else if (openFiles.set(path, fd).size === 1) setTimeout(closeOpenFiles, OPEN_LIMIT.ms);
  return result;
}

export function readProc(path: string): string | undefined {
  return withFile(path, (fd) => {
    let text = "";
    for (;;) {
      const length = readSync(fd, page, 0, page.length, text.length);
      text += page.toString("latin1", 0, length);
      // The kernel fills about a page a read, so a much shorter one was the last.
      if (length < 2048) return text;
    }
  });
}

/** Reads only the first page of a file that may be very long. */
export function readProcStart(path: string): string | undefined {
  return withFile(path, (fd) => page.toString("latin1", 0, readSync(fd, page, 0, 4096, 0)));
}

export function readMemory(pid: number, address: bigint, length: number): Buffer | undefined {
  const data = Buffer.allocUnsafe(length);
  return withFile(`${pid}/mem`, (fd) => (readSync(fd, data, 0, length, address) === length ? data : undefined));
}

export const listProc = (path: string): number[] => orNothing(() => readdirSync(`/proc/${path}`).map(Number)) ?? [];

export const linkOf = (pid: number, fd: number): string | undefined =>
  orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`));

export function childrenOf(pid: number, thread: number): number[] {
  return (readProc(`${pid}/task/${thread}/children`)?.match(/\d+/g) ?? []).map(Number);
}

export interface Stat {
  pid: number;
  name: string;
  state: string;
  parent: number;
  group: number;
  session: number;
  /** Its processor time in hundredths of a second, with that of the children that it has collected. */
  ticks: number;
  threads: number[];
  started: string;
}

export function statOf(pid: number): Stat | undefined {
  const text = readProc(`${pid}/stat`);
  if (!text) return undefined;
  const nameEnd = text.lastIndexOf(")");
  const fields = text.slice(nameEnd + 2).split(" ", 20);
  // The fields are numbered as in proc(5).
  const field = (number: number): number => Number(fields[number - 3]);
  return {
    pid,
    name: text.slice(text.indexOf("(") + 1, nameEnd),
    state: fields[0] as string,
    parent: field(4),
    group: field(5),
    session: field(6),
    ticks: field(14) + field(15) + field(16) + field(17),
    threads: field(20) > 1 ? listProc(`${pid}/task`) : [pid],
    started: String(field(22)),
  };
}

/** Returns a process and its living descendants, parents first. */
export function treeOf(root: number): Stat[] {
  const tree: Stat[] = [];
  const queue = [root];
  for (const pid of queue) {
    const stat = statOf(pid);
    if (!stat || (stat.state === "Z" && stat.threads.length === 1)) continue;
    tree.push(stat);
    for (const thread of stat.threads) queue.push(...childrenOf(pid, thread));
  }
  return tree;
}
