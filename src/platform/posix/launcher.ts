// Programs start through a launcher shell, for three reasons. Something must lead a terminal's session for as long as
// the program's background jobs run (see LEADER). The keeper needs a process to tag and to give the caller's limits
// before any of the program runs. And the shell can be started ahead of time, so the caller does not wait for it.
import { closeSync, fstatSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { ReadStream } from "node:tty";
import type { Exit, Launch } from "../../protocol/keeper.js";
import { DEFAULTS } from "../../protocol/limits.js";
import { type ExitWatcher, watchChild } from "./children.js";
import { closeOnExec, createPipe, writeSome } from "./descriptors.js";
import { launchScript } from "./launch-script.js";
import { PosixMasterPty } from "./master-pty.js";
import { openPty } from "./node-pty.js";
import { spawnInSession } from "./spawn.js";

/**
 * The script of a terminal's session leader. When a leader exits, the kernel hangs up on the foreground group and macOS revokes
 * the terminal, which would end the program's background jobs. So the leader is this shell, which outlives them.
 *
 * It starts a second shell, whose job control gives a subshell its own process group in the foreground. The subshell
 * kills that parent, which leaves its exact exit status to the keeper, and reads the launch script. Sourcing that saves
 * the start of a third shell, but macOS's bash cannot source a pipe.
 *
 * The leader then reads two lines: the program's pid, and one when it has ended. If the keeper dies in between, it passes the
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

/** A new session, on a terminal or a pipe, with a /bin/sh in it that waits to become a program. */
export class Launcher {
  /** The master side of the terminal, or the reading end of the pipe. */
  readonly fd: number;
  readonly pty: PosixMasterPty | undefined;
  /** The path of the terminal, or the link text of the pipe. It is empty once the output has closed. */
  device: string;
  released = false;
  /** The leader's pid. On a pipe nothing hangs up, and the program leads its session itself. */
  readonly session: number;
  /** Resolves with the pid of the waiting shell, which the program will have. */
  readonly waiting: Promise<number>;
  readonly exited: Promise<Exit>;
  private readonly script: Socket;
  /** The shell's standard error. */
  private readonly reports: Socket;
  private readonly toLeader: number | undefined;
  private output: Socket | undefined;

  constructor(
    onTerminal: boolean,
    private readonly exits: ExitWatcher,
    shell = "/bin/sh",
  ) {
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
        const { master, slave, device } = openPty(DEFAULTS);
        own.push(master, slave);
        [master, slave].forEach(closeOnExec);
        this.pty = new PosixMasterPty(master, slave);
        this.pty.setInputModes();
        const [toLeader, fromKeeper] = share(createPipe().reverse());
        [this.fd, this.device, this.toLeader] = [master, device, toLeader];
        this.session = spawnInSession([shell, "-c", LEADER, shell, device], [input, fromKeeper, errors]);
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
    this.waiting = onTerminal ? this.findWaitingShell(onExit) : Promise.resolve(this.session);
    // Whoever takes this launcher hears of the failure.
    this.waiting.catch(() => {});
  }

  /** Nobody has killed the waiting shell. */
  get usable(): boolean {
    return !this.reports.destroyed;
  }

  get outputOpen(): boolean {
    return !this.output?.destroyed;
  }

  /** Resolves with whether the program runs. If not, the shell has written the cause to the output. */
  async launch(launch: Launch): Promise<boolean> {
    if (!this.usable) throw new Error("/bin/sh was killed");
    if (launch.size) this.pty?.resize(launch.size);
    this.script.write(launchScript(launch, launch.size ? "<&1" : "</dev/null"));
    const failed = await this.nextReport();
    this.script.destroy();
    return !failed;
  }

  /** The stream owns `fd` from now on. */
  openOutput(buffer: Buffer, callback: (length: number) => void): Socket {
    const options = { onread: { buffer, callback }, readable: true, writable: false } as SocketConstructorOpts;
    this.output = this.pty ? new ReadStream(this.fd, options) : new Socket({ ...options, fd: this.fd });
    return this.output.on("close", () => {
      // The system gives the device's name to the next terminal.
      this.device = "";
    });
  }

  /** Ends the session's leader. It leaves `fd` open. */
  release(): void {
    this.script.destroy();
    this.reports.destroy();
    for (const fd of [this.pty?.slave, this.toLeader]) if (fd !== undefined) closeSync(fd);
    this.released = true;
  }

  private tellLeader(line: string): void {
    if (!this.released) writeSome(this.toLeader as number, Buffer.from(`${line}\n`));
  }

  /** The leader reports once the waiting shell is an orphan. */
  private async findWaitingShell(onExit: (exit: Exit) => void): Promise<number> {
    const pid = (await this.nextReport()) && this.pty ? this.pty.foregroundGroup() : 0;
    if (pid <= 0 || pid === this.session) throw new Error("/bin/sh did not start a job");
    this.tellLeader(String(pid));
    this.exits.watchOrphan(pid, (exit) => {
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
