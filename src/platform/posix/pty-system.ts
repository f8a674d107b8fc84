import { closeSync } from "node:fs";
import { quote, TermcueError } from "../../protocol/errors.js";
import type { Launch } from "../../protocol/keeper.js";
import type { ProcessTag } from "../types/daemon.js";
import type { Child, PtySystem } from "../types/keeper.js";
import type { ExitWatcher } from "./children.js";
import { readSome } from "./descriptors.js";
import { type Inheritable, Inheritance } from "./inheritance.js";
import { type ProcessInspector, TERMINAL_VARIABLE } from "./inspector.js";
import { Launcher } from "./launcher.js";
import { PosixProcessTree } from "./process-tree.js";

/** What a POSIX system must supply to get a `KeeperPlatform`. */
export interface KeeperParts {
  createInspector(): ProcessInspector;
  exits: ExitWatcher;
  inheritable: Inheritable;
  terminalTag: ProcessTag;
}

/** With two, the next is made after a short command has ended, and not while that needs the processor. */
const SPARES = 2;

/** Starts programs. It keeps launchers ready, since making one takes longer than a short command. */
export class PosixPtySystem implements PtySystem {
  readonly tier: PtySystem["tier"];
  readonly tierReason: string;
  private readonly inspector: ProcessInspector;
  private readonly spares = { terminal: [] as Launcher[], pipe: [] as Launcher[] };

  constructor(
    private readonly parts: KeeperParts,
    onOrphanExit: () => void,
  ) {
    this.inspector = parts.createInspector();
    this.tier = this.inspector.tier;
    this.tierReason = this.inspector.tierReason;
    parts.exits.start(onOrphanExit);
    this.prepare(true);
  }

  async spawn(launch: Launch): Promise<Child> {
    const onTerminal = launch.size !== undefined;
    const inheritance = new Inheritance(this.parts.inheritable, launch.callerPid);
    let launcher: Launcher | undefined;
    try {
      launcher = inheritance.inCallersGroups((changed) =>
        changed ? new Launcher(onTerminal, this.parts.exits) : this.take(onTerminal),
      );
      const pid = await launcher.waiting;
      const notInherited = inheritance.inCallersGroups(() => {
        this.parts.terminalTag.put(pid, launch.id);
        return inheritance.giveTo(pid);
      });
      const started = launcher.launch({ ...launch, env: { ...launch.env, [TERMINAL_VARIABLE]: launch.id } });
      this.prepare(onTerminal);
      // The second turn of the event loop comes after the engine has been told of the exit.
      void launcher.exited.then(() => setImmediate(() => setImmediate(() => this.prepare(onTerminal, SPARES))));
      if (await started) return this.childOf(launch.id, pid, launcher, notInherited);
      throw cannotRun(launch.file, launcher.fd);
    } catch (error) {
      if (launcher) discard(launcher);
      if (error instanceof TermcueError) throw error;
      const remedy = "The system may be out of terminals, processes or descriptors: end some with `termcue kill`.";
      throw new TermcueError("resourceLimit", `Cannot start the program (${(error as Error).message}). ${remedy}`);
    }
  }

  private childOf(id: string, pid: number, launcher: Launcher, notInherited: string | undefined): Child {
    return {
      pid,
      notInherited,
      exited: launcher.exited,
      pty: launcher.pty,
      processes: new PosixProcessTree(id, pid, launcher, this.inspector),
      openOutput: (buffer, onRead) => launcher.openOutput(buffer, onRead),
      readOutput: (into) => readSome(launcher.fd, into),
      release: () => launcher.release(),
    };
  }

  private prepare(onTerminal: boolean, count = 1): void {
    const spares = this.sparesFor(onTerminal);
    try {
      while (spares.length < count) spares.push(new Launcher(onTerminal, this.parts.exits));
    } catch {
      // The next start meets the same shortage, and reports it.
    }
  }

  private sparesFor(onTerminal: boolean): Launcher[] {
    return this.spares[onTerminal ? "terminal" : "pipe"];
  }

  private take(onTerminal: boolean): Launcher {
    const spare = this.sparesFor(onTerminal).shift();
    if (spare?.usable) return spare;
    if (spare) discard(spare);
    return new Launcher(onTerminal, this.parts.exits);
  }
}

function discard(launcher: Launcher): void {
  launcher.release();
  closeSync(launcher.fd);
}

function cannotRun(file: string, output: number): TermcueError {
  const buffer = Buffer.alloc(4096);
  const cause = buffer.toString("utf8", 0, Math.max(0, readSome(output, buffer)));
  if (/list too long/.test(cause)) {
    const message = "The command and its variables are more than the system takes. Put some of them in a file.";
    return new TermcueError("resourceLimit", message);
  }
  return new TermcueError("commandNotFound", `The system cannot run ${quote(file)}. Check its #! line.`);
}
