import type { StampedEvent } from "../protocol/keeper.js";
import type { KeeperLink } from "./keeper-link.js";
import type { Saver } from "./saver.js";
import type { Terminal } from "./terminal/terminal.js";

/** How long one terminal's output may hold up the others. Plain output never takes this long; a storm of redraws can. */
const TURN_MS = 10;

interface Item {
  event: StampedEvent;
  body: Buffer;
}

/** Applies each terminal's events in order. One whose output is slow to draw takes turns, and its program waits. */
export class Intake {
  /** A replay is applied at once, since nobody is served until it is complete. */
  replaying = true;
  private readonly backlogs = new Map<string, { items: Item[]; cleared: (() => void)[] }>();

  constructor(
    private readonly keeper: KeeperLink,
    private readonly saver: Saver,
    private readonly onEnd: () => void,
  ) {
    keeper.caughtUp = (id) => {
      const backlog = this.backlogs.get(id);
      return backlog && new Promise((resolve) => backlog.cleared.push(resolve));
    };
  }

  add(terminal: Terminal, event: StampedEvent, body: Buffer): void {
    const { id } = terminal;
    const items = [{ event, body }];
    const backlog = this.backlogs.get(id);
    if (backlog) backlog.items.push(...items);
    else if (!this.work(terminal, items)) {
      this.backlogs.set(id, { items, cleared: [] });
      terminal.behind = true;
      this.keeper.tell("pause", { id, paused: true });
      setImmediate(() => this.goOn(terminal));
    }
  }

  private goOn(terminal: Terminal): void {
    const { id } = terminal;
    const backlog = this.backlogs.get(id);
    if (!backlog) return;
    if (!terminal.removed && !this.work(terminal, backlog.items)) {
      setImmediate(() => this.goOn(terminal));
      return;
    }
    this.backlogs.delete(id);
    terminal.behind = false;
    this.keeper.tell("pause", { id, paused: false });
    for (const resolve of backlog.cleared) resolve();
  }

  /** Returns whether it got through them. */
  private work(terminal: Terminal, items: Item[]): boolean {
    const deadline = this.replaying ? Number.POSITIVE_INFINITY : performance.now() + TURN_MS;
    for (let item = items[0]; item; item = items[0]) {
      const { event, body } = item;
      if (event.kind === "output" && !terminal.log.isOpen && !terminal.midEvent) this.saver.restoreLog(terminal);
      try {
        item.body = terminal.apply(event, body, deadline);
      } catch (error) {
        // Dropping this much output is better than failing on it again, in every engine that replays it.
        console.error(error);
        item.body = body.subarray(body.length);
      }
      terminal.midEvent = item.body.length > 0;
      const answers = terminal.midEvent ? "" : terminal.display.screen.takeAnswers();
      if (answers) {
        terminal.sent++;
        terminal.shell?.onAnswer();
        this.keeper.tell("answer", { id: event.id, seq: event.seq, text: answers });
      }
      this.saver.eventApplied(terminal, body.length - item.body.length);
      if (!terminal.midEvent) items.shift();
      if (event.kind === "exit" || event.kind === "closed") this.onEnd();
      if (performance.now() > deadline) break;
    }
    return items.length === 0;
  }
}
