// Runs the command that carries a link, such as ssh, and keeps its last output for an error message.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { joined } from "../../protocol/bridge.js";
import { encodeFrame } from "../../protocol/frames.js";

/**
 * Waits on its input, which closes without a word when the caller has finished or was killed, and then says farewell
 * for it. A command that has not ended two seconds after its own input did is stuck on a dead link.
 */
const GUARD = `trap '' PIPE
read dropped || printf "$2" >&3
exec 3>&-
for tick in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$1" || exit; sleep 0.2; done
kill -s KILL -- "-$1"`;

const FAREWELL = [...encodeFrame({ method: "farewell" })].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`);

/** More than the few lines that are ever shown. */
const KEPT_CHARS = 2000;
/** How long a command whose output has closed gets to finish its complaint. A shared ssh master may hold that stream open. */
const LAST_OUTPUT_MS = 500;

export interface TransportExit {
  /** Nothing if it still runs. */
  status?: number | string;
  /** The end of what it printed: standard output before the greeting, then standard error. */
  output: string;
}

export class Transport {
  readonly stream: Duplex;
  /** Until then, what comes on standard output is text. */
  greeted = false;
  private readonly printed = { stdout: "", stderr: "" };
  private status: TransportExit["status"];
  private readonly closed: Promise<unknown>;
  private readonly guard: Socket | undefined;

  constructor(via: string) {
    // Detached, it has no terminal to ask for a password on, and Ctrl+C is not meant for it.
    const child = spawn("/bin/sh", ["-c", `${via} termcue bridge`], {
      detached: true,
      env: { ...process.env, TERMCUE_VIA: undefined },
    });
    this.closed = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
    child.on("exit", (code, signal) => {
      this.status = code ?? signal ?? undefined;
    });
    this.stream = joined(child.stdout, child.stdin);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].on("data", (chunk) => {
        if (name === "stderr" || !this.greeted) this.printed[name] = (this.printed[name] + chunk).slice(-KEPT_CHARS);
      });
    }

    const guard = spawn("/bin/sh", ["-c", GUARD, "termcue", String(child.pid), FAREWELL.join("")], {
      detached: true,
      cwd: "/",
      stdio: ["pipe", "ignore", "ignore", child.stdin],
    }).on("error", () => this.stream.destroy());
    this.guard = guard.stdin?.on("error", () => {}) as Socket | undefined;
    this.stream.on("close", () => {
      if (this.guard?.writable) this.guard.end("dropped\n");
      child.stdin.destroy();
    });
    for (const handle of [child, guard, this.guard, ...(child.stdio as unknown as Socket[])]) handle?.unref();
  }

  /** Unlike the loss of the stream, this tells the far side that the caller will not be back. */
  finish(): void {
    this.guard?.end();
    this.stream.destroy();
  }

  async exit(): Promise<TransportExit> {
    await Promise.race([this.closed, delay(LAST_OUTPUT_MS, undefined, { ref: false })]);
    return { status: this.status, output: `${this.greeted ? "" : this.printed.stdout}\n${this.printed.stderr}` };
  }
}
