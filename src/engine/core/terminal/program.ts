import type {
  KeeperMethods,
  Launch,
  ProbeResult,
  ProcessStats,
  Size,
  StatsQuery,
  Write,
} from "../../../protocol/keeper.js";
import type { Killed } from "../../../protocol/types.js";
import type { KeeperLink } from "../keeper-link.js";
import type { EventQueue } from "./event-queue.js";
import type { Metadata } from "./state.js";

/** A probe's result, and the count of what had been sent to the program when it was asked for. */
export interface Probe {
  result: ProbeResult;
  sent: number;
}

/** One terminal's program, which runs in the keeper. All that the engine does to it goes through here. */
export class Program {
  /** Counts what was sent to it. */
  private sent = 0;
  private writes = 0;

  constructor(
    private readonly id: string,
    private readonly keeper: KeeperLink,
    private readonly queue: EventQueue,
  ) {}

  /** Some input is on its way. */
  get isWriting(): boolean {
    return this.writes > 0;
  }

  /** What was sent after a probe, such as the answer to a query, may be what the program was waiting for. */
  isCurrent({ sent }: Probe): boolean {
    return sent === this.sent;
  }

  async spawn(launch: Launch, metadata: Metadata): Promise<number> {
    return (await this.change("spawn", { ...launch, metadata })).pid;
  }

  async write({ parts, tag, until, secrets }: Write): Promise<Probe | undefined> {
    const sent = ++this.sent;
    this.writes++;
    try {
      const result = await this.change("write", { id: this.id, parts, tag, until, secrets });
      return result && { result, sent };
    } finally {
      this.writes--;
    }
  }

  /** Gives the emulator's reply to the queries in event `seq`. */
  answer(seq: number, text: string): void {
    this.sent++;
    this.keeper.tell("answer", { id: this.id, seq, text });
  }

  resize(size: Size): Promise<void> {
    this.sent++;
    return this.change("resize", { id: this.id, size });
  }

  /** Resolves with nothing if the program is gone. */
  probe(thorough: boolean): Promise<Probe | undefined> {
    const { id, sent } = this;
    return this.keeper.ask("probe", { id, thorough }).then(
      (result) => ({ result, sent }),
      () => undefined,
    );
  }

  /** Resolves with nothing if the program is gone. */
  stats(query: StatsQuery = {}): Promise<ProcessStats | undefined> {
    return this.keeper.ask("stats", { id: this.id, ...query }).catch(() => undefined);
  }

  /** Resolves with the number of bytes that were dropped. */
  dropInput(): Promise<number> {
    return this.change("dropInput", { id: this.id });
  }

  interrupt(): Promise<void> {
    return this.change("interrupt", { id: this.id });
  }

  /** An interactive shell is hung up on, since it ignores SIGTERM. */
  kill(isShell: boolean): Promise<Omit<Killed, "name">> {
    return this.change("kill", { id: this.id, shell: isShell });
  }

  trimRawLog(keepBytes: number): Promise<void> {
    return this.change("trimLog", { id: this.id, keepBytes });
  }

  /** Resolves only once the events that the keeper sent before its answer have been applied. */
  private async change<M extends keyof KeeperMethods>(
    method: M,
    params: KeeperMethods[M][0],
  ): Promise<KeeperMethods[M][1]> {
    const result = await this.keeper.ask(method, params);
    await this.queue.caughtUp;
    return result;
  }
}
