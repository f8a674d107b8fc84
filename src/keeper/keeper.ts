import { existsSync, rmSync } from "node:fs";
import { keeperPlatform } from "../platform/keeper.js";
import { TermcueError } from "../protocol/errors.js";
import type { Handlers, KeeperControl, KeeperMethods, KeeperStatus, Launch } from "../protocol/keeper.js";
import { DEFAULTS, setting } from "../protocol/limits.js";
import { VERSION } from "../protocol/version.js";
import type { StateFolder } from "../store/folders.js";
import type { EngineProcess } from "./engine-process.js";
import { Journal } from "./journal.js";
import { Program } from "./program.js";
import { RawLog } from "./raw-log.js";

const LEFTOVER_CHECK_MS = 50;

/** Holds the programs, and does for them what the engine asks. */
export class Keeper {
  private readonly programs = new Map<string, Program>();
  private readonly ptySystem = keeperPlatform.openPtySystem(() => this.checkLeftovers());
  private readonly starting = new Set<Promise<unknown>>();
  /** Values that an engine stores here for its successors. */
  private readonly engineState = new Map<string, unknown>();
  private readonly status: KeeperStatus;
  private stopping = false;
  private leftoverCheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: StateFolder,
    private readonly engine: EngineProcess,
    /** Makes the state folder, the lock and the socket again, if they were deleted. */
    private readonly reclaimFolder: () => Promise<void>,
  ) {
    const { tier, tierReason } = this.ptySystem;
    this.status = { pid: process.pid, version: VERSION, tier, tierReason };
    engine.handle = (method, params, body) => this.methods[method as keyof KeeperMethods](params as never, body);
    engine.onDrain = () => this.resumeAll();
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
    attach: async () => {
      // A program that the last engine asked for must be known to this one, or a retry would start it again.
      await Promise.allSettled(this.starting);
      if (!existsSync(this.folder.records) || !existsSync(this.folder.logs) || !existsSync(this.folder.run))
        await this.restoreFolder();
      this.engine.attach();
      for (const { journal, pid } of this.programs.values()) journal.replay(pid);
      this.resumeAll();
      return { ...this.status, kept: Object.fromEntries(this.engineState) };
    },
    ready: () => void this.engine.ready(),
    spawn: ({ metadata, ...launch }) => {
      const started = this.spawn(launch, metadata).finally(() => this.starting.delete(started));
      this.starting.add(started);
      return started;
    },
    write: ({ id, ...write }) => this.program(id).turn(write),
    answer: ({ id, seq, text }) => void this.program(id).answer(seq, text),
    dropInput: ({ id }) => this.program(id).dropInput(),
    resize: ({ id, size }) => void this.program(id).resize(size),
    probe: ({ id, thorough }) => this.program(id).probe(thorough),
    stats: ({ id, ...query }) => this.program(id).stats(query),
    interrupt: ({ id }) => void this.program(id).interrupt(),
    kill: ({ id, shell }) => this.program(id).kill(shell),
    pause: ({ id, paused }) => {
      this.program(id).journal.paused = paused;
      this.program(id).resume();
    },
    forget: ({ id }) => void this.programs.delete(id),
    trimLog: ({ id, keepBytes }) => void this.program(id).log.trim(keepBytes),
    metadata: ({ id, metadata }) => {
      this.program(id).journal.metadata = metadata;
    },
    checkpoint: ({ id, seq }, body) => {
      this.program(id).journal.save(seq, body);
      this.program(id).resume();
    },
    keep: ({ key, value }) =>
      void (value === undefined ? this.engineState.delete(key) : this.engineState.set(key, value)),
    restoreFolder: () => this.restoreFolder(),
    idle: () => void this.stopIfIdle(),
  };

  /** Restores the state folder for a caller that found no socket in it. */
  async restoreForCaller(): Promise<void> {
    if (this.stopping) return;
    await this.restoreFolder();
    // An engine that dies meanwhile leaves that to the next.
    await this.engine.channel?.request("restoreFolder", {}).catch(() => {});
  }

  private async restoreFolder(): Promise<undefined> {
    await this.reclaimFolder();
    for (const { log } of this.live()) log.restore();
  }

  private async spawn(launch: Launch, metadata: unknown): Promise<{ pid: number }> {
    if (this.stopping) throw new TermcueError("engineUnavailable", "termcue is stopping. Try again.");
    const spawning = this.ptySystem.spawn(launch);
    const log = new RawLog(this.folder, launch.id, launch.size);
    const child = await spawning.catch((error) => {
      log.close();
      throw error;
    });
    const journal = new Journal(launch.id, metadata, () => this.engine.channel);
    this.programs.set(launch.id, new Program(launch, child, journal, log));
    return { pid: child.pid };
  }

  private program(id: string): Program {
    const program = this.programs.get(id);
    if (program) return program;
    throw new TermcueError("processFinished", "The terminal was killed. Open it again.");
  }

  private live(): Program[] {
    return [...this.programs.values()].filter((program) => program.live);
  }

  /** Many may end at once, and each check lists processes. */
  private checkLeftovers(): void {
    this.leftoverCheck ??= setTimeout(() => {
      this.leftoverCheck = undefined;
      for (const program of this.programs.values()) void program.closeIfDone();
    }, LEFTOVER_CHECK_MS);
  }

  private resumeAll(): void {
    for (const program of this.programs.values()) program.resume();
  }

  private stopIfIdle(): void {
    if (this.live().length + this.starting.size === 0) void this.stop(false);
  }

  private async stop(asked: boolean): Promise<void> {
    this.stopping = true;
    this.engine.channel?.notify("stopping", { asked });
    await Promise.allSettled(this.starting);
    await Promise.all(this.live().map((program) => program.kill(false)));
    await this.engine.stop();
    for (const server of ["keeper", "engine"] as const) rmSync(this.folder.socket(server), { force: true });
    // The answer to whoever asked must go out first.
    setImmediate(() => process.exit(0));
  }
}
