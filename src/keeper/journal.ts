import type { Channel } from "../protocol/channel.js";
import { NO_BODY } from "../protocol/frames.js";
import type { Held, ProgramEvent, StampedEvent } from "../protocol/keeper.js";
import { KiB, MiB } from "../protocol/limits.js";
import { Blocks } from "./blocks.js";

/** With this much unsent to the engine, a program's output would only delay other terminals' replies. */
const CONGESTED_BYTES = 128 * KiB;
/** An engine saves a checkpoint long before this much has gathered, unless it is gone. */
const RETAINED_BYTES = 16 * MiB;
/** Counted for each event, beside its body. */
const EVENT_BYTES = 200;

/**
 * What a new engine needs to take over a program: its predecessor's last note and checkpoint, which the keeper does
 * not read, and every event since. All in memory, so recovery also works on a full disk.
 */
export class Journal {
  private checkpoint = NO_BODY;
  private events: { event: StampedEvent; body: Buffer }[] = [];
  private readonly blocks = new Blocks();
  private retainedBytes = 0;
  private seq = 0;

  constructor(
    private readonly id: string,
    public note: unknown,
    private readonly engine: () => Channel | undefined,
  ) {}

  /** The program should wait before it adds more. */
  get full(): boolean {
    return this.retainedBytes > RETAINED_BYTES || (this.engine()?.stream.writableLength ?? 0) > CONGESTED_BYTES;
  }

  add(happened: ProgramEvent, body: Buffer = NO_BODY): void {
    const event = { ...happened, id: this.id, seq: ++this.seq, at: Date.now() };
    this.events.push({ event, body: this.blocks.keep(body) });
    this.retainedBytes += body.length + EVENT_BYTES;
    this.engine()?.notify("event", event, body);
  }

  save(seq: number, checkpoint: Buffer): void {
    this.checkpoint = Buffer.from(checkpoint);
    this.events = this.events.filter(({ event }) => event.seq > seq);
    this.blocks.freeAllBut(this.events.map(({ body }) => body));
    this.retainedBytes = this.events.reduce((sum, { body }) => sum + body.length + EVENT_BYTES, 0);
  }

  replay(pid: number): void {
    const held: Held = { id: this.id, pid, note: this.note };
    this.engine()?.notify("held", held, this.checkpoint);
    for (const { event, body } of this.events) this.engine()?.notify("event", event, body);
  }
}
