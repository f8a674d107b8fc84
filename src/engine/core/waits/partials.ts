import { KiB } from "../../../protocol/limits.js";
import { newest } from "../log/excerpt.js";
import { firstUnread, skipped } from "../terminal/cursor.js";
import type { Wait } from "./wait.js";

/** Often enough to look live. A call that is over sooner gets none. */
const INTERVAL_MS = 200;
const PARTIAL_CHARS = 8 * KiB;

/** Sends the newest output to a caller that asked for it, during one wait. */
export class Partials {
  private sentAt: number;
  private revision = -1;

  constructor(private readonly wait: Wait) {
    this.sentAt = wait.call.startedAt;
  }

  check(): void {
    const { call, terminal } = this.wait;
    const { progress, display, cursors, log, echo, end } = terminal;
    if (!call.report || progress.revision === this.revision || !this.wait.hasLasted(this.sentAt, INTERVAL_MS)) return;
    this.sentAt = performance.now();
    this.revision = progress.revision;
    const cursor = cursors.of(call.caller.owner);
    const from = firstUnread(cursor).offset;
    const output = display.alternate
      ? display.text
      : newest(log, from, end.offset, skipped(cursor, end.offset, echo.within(from, end.offset)), PARTIAL_CHARS).text;
    call.report({ name: terminal.spec.name, output });
  }
}
