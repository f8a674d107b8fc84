// The keeper is a subreaper: every descendant whose parent ends becomes its child. So it learns their exit status, can
// find those that have detached, and may inspect them where Yama is on.
import { type ExitWatcher, isWatched, reap, WNOHANG, watchChild } from "../posix/children.js";
import { cFunction, scratch } from "../posix/libc.js";

const prctl = cFunction("int prctl(int, ...)");
const waitid = cFunction("int waitid(int, int, void *, int)");
const getsid = cFunction("int getsid(int)");

const PR_SET_CHILD_SUBREAPER = 36;
const [WEXITED, WNOWAIT] = [4, 0x1000000];
/** The offset of `si_pid` in `siginfo_t`. */
const PID_OFFSET = 16;

export const subreaper: ExitWatcher = {
  start(onOrphanExit) {
    prctl(PR_SET_CHILD_SUBREAPER, "long", 1, "long", 0, "long", 0, "long", 0);
    process.on("SIGCHLD", () => reapAll(onOrphanExit));
  },
  watchOrphan: watchChild,
};

/** Is true of a launcher, a program or one of Node's own children, and false of what a program left behind. */
export function isStartedByKeeper(pid: number): boolean {
  return isWatched(pid) || isNodesChild(pid);
}

/** Only the engine and tools such as `ps` share the keeper's session. */
const isNodesChild = (pid: number): boolean => getsid(pid) === getsid(0);

function reapAll(onOrphanExit: () => void): void {
  for (let pid = endedChild(); pid > 0; pid = endedChild()) {
    // Node must collect this one itself, and until then it hides the others.
    if (isNodesChild(pid)) return void setTimeout(reapAll, 1, onOrphanExit);
    if (!isWatched(pid)) queueMicrotask(onOrphanExit);
    reap(pid);
  }
}

/** Returns some child that has ended, without collecting it, or else 0. */
function endedChild(): number {
  scratch.writeInt32LE(0, PID_OFFSET);
  return waitid(0, 0, scratch, WEXITED | WNOHANG | WNOWAIT) === 0 ? scratch.readInt32LE(PID_OFFSET) : 0;
}
