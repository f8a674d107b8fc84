import { closeSync, fstatSync } from "node:fs";
import { Socket } from "node:net";
import * as nodePty from "@lydell/node-pty";
import type { Exit, Launch, Size } from "../protocol/keeper.js";
import { DEFAULTS } from "../protocol/limits.js";
import { watchChild, watchOrphan } from "./children.js";
import { launchScript } from "./launch-script.js";
import { closeOnExec, createPipe, createSocketPair, setInputModes, spawnInSession, writeSome } from "./libc.js";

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
 * It starts a second shell, whose job control gives a third its own process group in the foreground. The third kills
 * the second, which leaves its exact exit status to the keeper, and reads the launch script. The leader then reads two
 * lines: the program's pid, and word of its end. If the keeper dies in between, it passes the hang-up on.
 */
const LEADER = `exec 3<&0 4<&1 2>/dev/null 1<>"$1"
"$0" -c 'exec 2>&1; set -m; (kill -9 $$; exec "$0" -s <&3 3<&-); :' "$0" <&1 4<&-
echo >&3
exec <&4 >&2 3<&- 4<&-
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
  private readonly control: Socket;
  private readonly toLeader: number | undefined;

  constructor(onTerminal: boolean, shell = "/bin/sh") {
    const [own, theirs]: [number[], number[]] = [[], []];
    const share = ([near, far]: number[]): [number, number] => {
      own.push(near as number);
      theirs.push(far as number);
      return [near as number, far as number];
    };
    try {
      const [control, input] = share(createSocketPair());
      if (onTerminal) {
        const { master, slave, pty } = native.open(DEFAULTS.cols, DEFAULTS.rows);
        own.push(master, slave);
        [master, slave].forEach(closeOnExec);
        setInputModes(slave);
        const [toLeader, fromKeeper] = share(createPipe().reverse());
        [this.fd, this.slave, this.device, this.toLeader] = [master, slave, pty, toLeader];
        this.session = spawnInSession([shell, "-c", LEADER, shell, pty], [input, fromKeeper, fromKeeper]);
      } else {
        const [fd, output] = share(createPipe());
        [this.fd, this.device] = [fd, `pipe:[${fstatSync(fd).ino}]`];
        this.session = spawnInSession([shell, "-s"], [input, output, output]);
      }
      this.control = new Socket({ fd: control }).on("error", () => {});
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
    return !this.control.destroyed;
  }

  /** Resolves with whether the program runs. If not, the shell has written the cause to the output. */
  async launch(launch: Launch): Promise<boolean> {
    if (!this.usable) throw new Error("/bin/sh was killed");
    if (launch.size) resizeTerminal(this.fd, launch.size);
    this.control.write(launchScript(launch, launch.size ? "<&1" : "</dev/null"));
    const failure = await this.readLines(1);
    this.control.destroy();
    return failure === undefined;
  }

  /** Ends the session's leader. The caller closes `fd`. */
  release(): void {
    this.control.destroy();
    for (const fd of [this.slave, this.toLeader]) if (fd !== undefined) closeSync(fd);
    this.tellLeader = () => {};
  }

  private tellLeader = (line: string): void => void writeSome(this.toLeader as number, Buffer.from(`${line}\n`));

  /** The shell gives its pid, and the leader an empty line once the shell is an orphan, in either order. */
  private async meetShell(onExit: (exit: Exit) => void): Promise<number> {
    this.control.write("echo $$ >&0\n");
    const pid = Number(await this.readLines(2));
    if (!pid) throw new Error("/bin/sh did not start");
    this.tellLeader(String(pid));
    watchOrphan(pid, (exit) => {
      this.tellLeader("");
      onExit(exit);
    });
    return pid;
  }

  /** Resolves with nothing if the socket closes first. */
  private readLines(count: number): Promise<string | undefined> {
    return new Promise((resolve) => {
      let text = "";
      const onData = (data: Buffer): void => {
        text += data;
        if (text.split("\n").length > count) resolve(text);
      };
      if (this.control.destroyed) resolve(undefined);
      this.control.removeAllListeners("data").on("data", onData);
      this.control.once("end", () => resolve(undefined)).once("close", () => resolve(undefined));
    });
  }
}
