import { closeSync } from "node:fs";
import { quote, TermcueError } from "../protocol/errors.js";
import type { Launch } from "../protocol/keeper.js";
import { Launcher } from "./launcher.js";
import { readSome } from "./libc.js";
import { TERMINAL_BRAND } from "./system/brands.js";
import { Inheritance } from "./system/inheritance.js";
import { MARKER } from "./system/system.js";

/** A program that has started. */
export interface Child {
  pid: number;
  launcher: Launcher;
  /** What it could not be given of its caller's, and the remedy. */
  notInherited?: string;
}

/** With two, the next is made after a short command has ended, and not while that needs the processor. */
const SPARES = 2;

/** Starts programs. It keeps launchers ready, since making one takes longer than a short command. */
export class Spawner {
  private readonly spares = { terminal: [] as Launcher[], pipe: [] as Launcher[] };

  prepare(onTerminal: boolean, count = 1): void {
    const spares = this.sparesFor(onTerminal);
    try {
      while (spares.length < count) spares.push(new Launcher(onTerminal));
    } catch {
      // The next start meets the same shortage, and reports it.
    }
  }

  async spawn(launch: Launch): Promise<Child> {
    const onTerminal = launch.size !== undefined;
    const inheritance = new Inheritance(launch.callerPid);
    let launcher: Launcher | undefined;
    try {
      launcher = inheritance.inCallersGroups((changed) => (changed ? new Launcher(onTerminal) : this.take(onTerminal)));
      const pid = await launcher.waiting;
      const notInherited = inheritance.inCallersGroups(() => {
        TERMINAL_BRAND.put(pid, launch.id);
        return inheritance.giveTo(pid);
      });
      const started = launcher.launch({ ...launch, env: { ...launch.env, [MARKER]: launch.id } });
      this.prepare(onTerminal);
      // The second turn of the event loop comes after the engine has been told of the exit.
      void launcher.exited.then(() => setImmediate(() => setImmediate(() => this.prepare(onTerminal, SPARES))));
      if (await started) return { pid, launcher, notInherited };
      throw cannotRun(launch.file, launcher.fd);
    } catch (error) {
      if (launcher) discard(launcher);
      if (error instanceof TermcueError) throw error;
      const remedy = "The system may be out of terminals, processes or descriptors: end some with `termcue kill`.";
      throw new TermcueError("resourceLimit", `Cannot start the program (${(error as Error).message}). ${remedy}`);
    }
  }

  private sparesFor(onTerminal: boolean): Launcher[] {
    return this.spares[onTerminal ? "terminal" : "pipe"];
  }

  private take(onTerminal: boolean): Launcher {
    const spare = this.sparesFor(onTerminal).shift();
    if (spare?.usable) return spare;
    if (spare) discard(spare);
    return new Launcher(onTerminal);
  }
}

function discard(launcher: Launcher): void {
  launcher.release();
  closeSync(launcher.fd);
}

function cannotRun(file: string, output: number): TermcueError {
  const said = Buffer.alloc(4096);
  const cause = said.toString("utf8", 0, Math.max(0, readSome(output, said)));
  if (/list too long/.test(cause)) {
    const message = "The command and its variables are more than the system takes. Put some of them in a file.";
    return new TermcueError("resourceLimit", message);
  }
  return new TermcueError("commandNotFound", `The system cannot run ${quote(file)}. Check its #! line.`);
}
