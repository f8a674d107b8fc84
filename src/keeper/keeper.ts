import { rmSync } from "node:fs";
import { TermcueError } from "../protocol/errors.js";
import type { Handlers, KeeperControl, KeeperMethods, KeeperStatus, Launch } from "../protocol/keeper.js";
import { DEFAULTS, setting } from "../protocol/limits.js";
import { VERSION } from "../protocol/version.js";
import type { StateFolder } from "../store/folders.js";
import type { EngineProcess } from "./engine-process.js";
import { Journal } from "./journal.js";
import { Program } from "./program.js";
import { RawLog } from "./raw-log.js";
import { selectSystem } from "./system/select.js";

/** Holds the programs, and does for them what the engine asks. */
export class Keeper {
  private readonly programs = new Map<string, Program>();
  /** The pids of the programs that have not ended. */
  private readonly roots = new Set<number>();
  private readonly kept = new Map<string, unknown>();
  private readonly system = selectSystem();
  private readonly status: KeeperStatus;
  private stopping = false;

  constructor(
    private readonly folder: StateFolder,
    private readonly engine: EngineProcess,
  ) {
    const { tier, reason } = this.system;
    this.status = { pid: process.pid, version: VERSION, tier, tierReason: reason };
    engine.handle = (method, params, body) => this.methods[method as keyof KeeperMethods](params as never, body);
    engine.onDrain = () => this.resumeAll();
    this.system.watchOrphans((pid) => pid === this.engine.pid || this.roots.has(pid));
    // Normally the engine says when all is idle. This is for a keeper that has none.
    const orphaned = (): void => void (this.engine.pid === undefined && this.stopIfIdle());
    setInterval(orphaned, setting("TERMCUE_IDLE_MS", DEFAULTS.idleMs));
  }

  readonly control: Handlers<KeeperControl, [pid: number]> = {
    start: async (build) => {
      if (this.stopping) throw new TermcueError("connectionClosed", "termcue is stopping. Try again.");
      await this.engine.start(build);
    },
    stop: async ({ force, marks }, pid) => {
      await this.engine.checkStop({ pid, marks });
      const live = this.live();
      if (live.length > 0 && !force) {
        const message = `Programs still run in ${live.length === 1 ? "one terminal" : `${live.length} terminals`}. See \`termcue ls --all\`, or end them with --force.`;
        throw new TermcueError("programsRunning", message);
      }
      await this.stop(true);
      return { ended: live.length };
    },
  };

  private readonly methods: Handlers<KeeperMethods, [Buffer]> = {
    attach: () => {
      this.engine.attach();
      for (const { journal, family } of this.programs.values()) journal.replay(family.rootPid);
      this.resumeAll();
      return { ...this.status, kept: Object.fromEntries(this.kept) };
    },
    ready: () => void this.engine.ready(),
    spawn: ({ note, ...launch }) => ({ pid: this.spawn(launch, note) }),
    write: ({ id, ...write }) => this.program(id).turn(write),
    answer: ({ id, seq, text }) => void this.program(id).answer(seq, text),
    dropInput: ({ id }) => this.program(id).dropInput(),
    resize: ({ id, size }) => void this.program(id).resize(size),
    probe: ({ id, thorough }) => this.program(id).probe(thorough),
    survey: ({ id }) => this.program(id).survey(),
    interrupt: ({ id }) => void this.program(id).interrupt(),
    kill: ({ id, shell }) => this.program(id).kill(shell),
    pause: ({ id, paused }) => {
      this.program(id).journal.paused = paused;
      this.program(id).resume();
    },
    forget: ({ id }) => void this.programs.delete(id),
    trimLog: ({ id, keepBytes }) => void this.program(id).log.trim(keepBytes),
    note: ({ id, note }) => {
      this.program(id).journal.note = note;
    },
    checkpoint: ({ id, seq }, body) => {
      this.program(id).journal.save(seq, body);
      this.program(id).resume();
    },
    keep: ({ key, value }) => void (value === undefined ? this.kept.delete(key) : this.kept.set(key, value)),
    idle: () => void this.stopIfIdle(),
  };

  private spawn(launch: Launch, note: unknown): number {
    if (this.stopping) throw new TermcueError("engineUnavailable", "termcue is stopping. Try again.");
    const journal = new Journal(launch.id, note, () => this.engine.channel);
    const log = new RawLog(this.folder, launch.id, launch.size);
    try {
      const program = new Program(launch, journal, log, this.system);
      const pid = program.family.rootPid;
      this.programs.set(launch.id, program);
      this.roots.add(pid);
      void program.exited.then(() => this.roots.delete(pid));
      return pid;
    } catch (error) {
      log.close();
      throw error;
    }
  }

  private program(id: string): Program {
    const program = this.programs.get(id);
    if (program) return program;
    throw new TermcueError("processFinished", "The terminal was killed. Open it again.");
  }

  private live(): Program[] {
    return [...this.programs.values()].filter((program) => program.live);
  }

  private resumeAll(): void {
    for (const program of this.programs.values()) program.resume();
  }

  private stopIfIdle(): void {
    if (this.live().length === 0) void this.stop(false);
  }

  private async stop(asked: boolean): Promise<void> {
    this.stopping = true;
    this.engine.channel?.notify("stopping", { asked });
    await Promise.all(this.live().map((program) => program.kill(false)));
    await this.engine.stop();
    for (const server of ["keeper", "engine"] as const) rmSync(this.folder.socket(server), { force: true });
    // After the answer to whoever asked.
    setImmediate(() => process.exit(0));
  }
}
