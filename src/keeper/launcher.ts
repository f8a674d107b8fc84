import { closeSync, fstatSync } from "node:fs";
import { Socket } from "node:net";
import * as nodePty from "@lydell/node-pty";
import type { Exit, Launch, Size } from "../protocol/keeper.js";
import { DEFAULTS } from "../protocol/limits.js";
import { watchChild, watchOrphan } from "./children.js";
import { launchScript } from "./launch-script.js";
import { closeOnExec, createPipe, foregroundGroup, setInputModes, spawnInSession, writeSome } from "./libc.js";

/**
 * node-pty's native half, which is why its version is pinned. Its JavaScript half loses the end of the output to a
 * slow reader and spins on a full terminal, so the keeper reads and writes the descriptor itself.
 */
const { native } = nodePty as unknown as {
  native: {
    open(cols: number, rows: number): { master: number; slave: number; pty: string };
    resize(fd: number, cols: number, rows: number, width: number, height: number): void;
  };
};

export function resizeTerminal(master: number, { cols, rows }: Size): void {
  native.resize(master, cols, rows, 0, 0);
}

/**
 * What leads a terminal's session. When a leader exits, the kernel hangs up on the foreground group and macOS revokes
 * the terminal, which would end the program's background jobs. So the leader is this shell, which outlives them.
 *
 * It starts a second shell, whose job control gives a subshell its own process group in the foreground. The subshell
 * kills that parent, which leaves its exact exit status to the keeper, and reads the launch script. Sourcing that saves
 * the start of a third shell, but macOS's bash cannot source a pipe.
 *
 * The leader then reads two lines: the program's pid, and word of its end. If the keeper dies in between, it passes the
 * hang-up on.
 */
const LEADER = `exec 3<&0 4<&1 5>&2 2>/dev/null 1<>"$1"
"$0" -c 'exec 2>&1; set -m; (
  kill -9 $$; exec <&3 2>&5 3<&- 5>&-
  [ -z "$BASH" ] && [ -r /dev/fd/0 ] && . /dev/fd/0; exec "$0" -s
); :' "$0" <&1 4<&-
echo >&5
exec <&4 >&2 3<&- 4<&- 5>&-
trap : HUP
read pid
if read ended; then read never; else kill -s HUP "$pid"; kill -s CONT "$pid"; fi`;

/**
 * A new session, on a terminal or a pipe, with a /bin/sh in it that waits to become a program. The keeper can set that
 * process up before any of the program runs, and can have it ready before anyone asks.
 */
export class Launcher {
  /** The master side of the terminal, or the reading end of the pipe. */
  readonly fd: number;
  /** The keeper holds the terminal's other side too: to see unread input, and so that no output is lost to a hang-up. */
  readonly slave: number | undefined;
  /** The path of the terminal, or the link text of the pipe. */
  readonly device: string;
  /** The leader's pid. On a pipe nothing hangs up, and the program leads its session itself. */
  readonly session: number;
  /** Resolves with the pid of the waiting shell, which the program will have. */
  readonly waiting: Promise<number>;
  readonly exited: Promise<Exit>;
  private readonly script: Socket;
  /** The shell's standard error. */
  private readonly reports: Socket;
  private readonly toLeader: number | undefined;

  constructor(onTerminal: boolean, shell = "/bin/sh") {
    const [own, theirs]: [number[], number[]] = [[], []];
    const share = ([near, far]: number[]): [number, number] => {
      own.push(near as number);
      theirs.push(far as number);
      return [near as number, far as number];
    };
    try {
      const [script, input] = share(createPipe().reverse());
      const [reports, errors] = share(createPipe());
      if (onTerminal) {
        const { master, slave, pty } = native.open(DEFAULTS.cols, DEFAULTS.rows);
        own.push(master, slave);
        [master, slave].forEach(closeOnExec);
        setInputModes(slave);
        const [toLeader, fromKeeper] = share(createPipe().reverse());
        [this.fd, this.slave, this.device, this.toLeader] = [master, slave, pty, toLeader];
        this.session = spawnInSession([shell, "-c", LEADER, shell, pty], [input, fromKeeper, errors]);
      } else {
        const [fd, output] = share(createPipe());
        [this.fd, this.device] = [fd, `pipe:[${fstatSync(fd).ino}]`];
        this.session = spawnInSession([shell, "-s"], [input, output, errors]);
      }
      this.script = new Socket({ fd: script, readable: false }).on("error", () => {});
      this.reports = new Socket({ fd: reports, writable: false }).on("error", () => {});
    } catch (error) {
      for (const fd of own) closeSync(fd);
      throw error;
    } finally {
      for (const fd of theirs) closeSync(fd);
    }

    let onExit: (exit: Exit) => void = () => {};
    this.exited = new Promise((resolve) => {
      onExit = resolve;
    });
    watchChild(this.session, onTerminal ? () => {} : onExit);
    this.waiting = onTerminal ? this.meetShell(onExit) : Promise.resolve(this.session);
    // Whoever takes this launcher hears of the failure.
    this.waiting.catch(() => {});
  }

  /** Nobody has killed the waiting shell. */
  get usable(): boolean {
    return !this.reports.destroyed;
  }

  /** Resolves with whether the program runs. If not, the shell has written the cause to the output. */
  async launch(launch: Launch): Promise<boolean> {
    if (!this.usable) throw new Error("/bin/sh was killed");
    if (launch.size) resizeTerminal(this.fd, launch.size);
    this.script.write(launchScript(launch, launch.size ? "<&1" : "</dev/null"));
    const failed = await this.nextReport();
    this.script.destroy();
    return !failed;
  }

  /** Ends the session's leader. The caller closes `fd`. */
  release(): void {
    this.script.destroy();
    this.reports.destroy();
    for (const fd of [this.slave, this.toLeader]) if (fd !== undefined) closeSync(fd);
    this.tellLeader = () => {};
  }

  private tellLeader = (line: string): void => void writeSome(this.toLeader as number, Buffer.from(`${line}\n`));

  /** The leader reports once the waiting shell is an orphan. */
  private async meetShell(onExit: (exit: Exit) => void): Promise<number> {
    const pid = (await this.nextReport()) ? foregroundGroup(this.fd) : 0;
    if (pid <= 0 || pid === this.session) throw new Error("/bin/sh did not start a job");
    this.tellLeader(String(pid));
    watchOrphan(pid, (exit) => {
      this.tellLeader("");
      onExit(exit);
    });
    return pid;
  }

  /** Resolves with false if none can come any more. */
  private nextReport(): Promise<boolean> {
    return new Promise((resolve) => {
      if (this.reports.destroyed) resolve(false);
      this.reports.once("data", () => resolve(true));
      for (const event of ["end", "close"]) this.reports.once(event, () => resolve(false));
    });
  }
}
