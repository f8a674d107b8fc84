import type { Channel } from "../protocol/channel.js";
import { NO_BODY } from "../protocol/frames.js";
import type { HeldProgram, ProgramEvent, StampedEvent } from "../protocol/keeper.js";
import { KiB, MiB } from "../protocol/limits.js";
import { BlockPool } from "./block-pool.js";

/** With this much unsent to the engine, a program's output would only delay other terminals' replies. */
const CONGESTED_BYTES = 128 * KiB;
/** An engine saves a checkpoint long before this much has gathered, unless it is gone. */
const RETAINED_BYTES = 16 * MiB;
/** Each event counts as this much, beside its body. */
const EVENT_BYTES = 200;

/**
 * What a new engine needs to take over a program: its predecessor's last metadata and checkpoint, which the keeper does
 * not read, and every event since. It is all in memory, so recovery also works on a full disk or after a log
 * was trimmed.
 */
export class Journal {
  private checkpoint = NO_BODY;
  private events: { event: StampedEvent; body: Buffer }[] = [];
  private readonly blocks = new BlockPool();
  private retainedBytes = 0;
  /** The sequence number of the last event. */
  seq = 0;
  /** The engine is behind with this program. */
  paused = false;
  private deferrals = 0;
  private sentSeq = 0;

  constructor(
    private readonly id: string,
    public metadata: unknown,
    private readonly engine: () => Channel | undefined,
  ) {}

  /** The program should wait before it adds more. */
  get full(): boolean {
    return (
      this.paused ||
      this.retainedBytes > RETAINED_BYTES ||
      (this.engine()?.stream.writableLength ?? 0) > CONGESTED_BYTES
    );
  }

  add(happened: ProgramEvent, body: Buffer = NO_BODY): void {
    const event = Object.assign(happened, { id: this.id, seq: ++this.seq, at: Date.now() });
    this.events.push({ event, body: this.blocks.keep(body) });
    this.retainedBytes += body.length + EVENT_BYTES;
    if (this.deferrals === 0) this.send();
  }

  /** Keeps events back until `release`, since each message wakes the engine and takes a core from the program. */
  defer(): void {
    this.deferrals++;
  }

  /** Sends the deferred events. An answer that follows at once goes in the same write. */
  release(): void {
    const stream = this.engine()?.stream;
    stream?.cork();
    process.nextTick(() => stream?.uncork());
    this.deferrals--;
    this.send();
  }

  /** Call it before answering a probe, whose result is true only after these events. */
  send(): void {
    const unsent = this.seq > this.sentSeq ? this.events.slice(this.sentSeq - this.seq) : [];
    for (const { event, body } of unsent) this.engine()?.notify("event", event, body);
    this.sentSeq = this.seq;
  }

  save(seq: number, checkpoint: Buffer): void {
    this.checkpoint = Buffer.from(checkpoint);
    this.events = this.events.filter(({ event }) => event.seq > seq);
    this.blocks.freeAllBut(this.events.map(({ body }) => body));
    this.retainedBytes = this.events.reduce((sum, { body }) => sum + body.length + EVENT_BYTES, 0);
  }

  replay(pid: number): void {
    this.paused = false;
    const held: HeldProgram = { id: this.id, pid, metadata: this.metadata };
    this.engine()?.notify("held", held, this.checkpoint);
    this.sentSeq = this.seq - this.events.length;
    this.send();
  }
}
