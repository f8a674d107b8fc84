import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { isHeld, refOf } from "../viewer/seats.js";
import { isSameSize, sizeIn } from "../viewer/sizes.js";
import { messageRows } from "./bars.js";
import { Feed } from "./feed.js";
import { legacyInput } from "./keys.js";
import { nameOf } from "./labels.js";
import { type Mouse, mouseInput } from "./mouse.js";
import type { Stage } from "./stage.js";
import { logRows } from "./text.js";
import type { Picture } from "./view.js";

/** For a pane that gets no keys, so that a flood there does not slow the one that does. */
const ASIDE_MS = 100;

/** A terminal, live and as large as the room that it is given. */
export class LivePane {
  private readonly feed: Feed;
  private size: Size | undefined;
  private fitted: Size | undefined;
  /** The row at which the program's screen starts. */
  private top = 0;
  /** Keys wait for the first frame, which has the modes, and for the two halves that pi-tui makes of an emoji. */
  private typed: string[] = [];
  /** The last thing sent since control was handed back, which may have taken it. */
  private sent: Promise<unknown> | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly opened: Summary,
  ) {
    this.feed = new Feed(stage, () => this.flush());
  }

  get terminal(): Summary {
    return this.stage.refreshed(this.feed.frame?.terminal ?? this.opened);
  }

  /** Whether there is control to hand back. */
  get held(): boolean {
    return isHeld(this.terminal) && this.stage.isShared(this.terminal);
  }

  draw({ cols, rows }: Size, active: boolean): Picture {
    const { stage, terminal, feed } = this;
    const message = messageRows(stage.host.theme, terminal, 1, cols, Math.max(1, Math.ceil(rows / 6)));
    this.top = message.length;
    const size = sizeIn({ cols, rows: rows - this.top });
    const logChars = terminal.pipe ? 2 * size.cols * size.rows : undefined;
    this.size = size;
    feed.follow(terminal, { size, logChars, intervalMs: active ? undefined : ASIDE_MS });
    if (stage.attended && !isSameSize(size, this.fitted)) this.fit();

    const { cursor, modes, text = "", rows: screen = [] } = feed.frame ?? {};
    const picture = [...message, ...(terminal.pipe ? logRows(text, size.cols, size.rows) : screen)];
    if (terminal.state === "exited") return { rows: picture };
    const shows = cursor && cursor.row < size.rows && cursor.col < cols;
    return { rows: picture, modes, cursor: shows ? { ...cursor, row: cursor.row + this.top } : undefined };
  }

  type(data: string): void {
    if (this.typed.push(data) === 1) queueMicrotask(() => this.feed.frame && this.flush());
  }

  mouse(mouse: Mouse): void {
    const { frame } = this.feed;
    const row = mouse.row - this.top;
    if (!frame || row < 0 || row >= frame.rows.length || mouse.col < 0 || mouse.col >= frame.terminal.cols) return;
    const report = mouseInput({ ...mouse, row }, frame.modes);
    this.flush();
    if (report) this.send(report);
  }

  takeControl(): void {
    this.sent = this.stage.host.viewer.takeControl(refOf(this.terminal)).catch(this.stage.fail);
    this.stage.finish(this.sent);
  }

  handBack(): void {
    this.flush();
    const { stage, terminal, sent, held } = this;
    this.sent = undefined;
    if (!sent && !held) return;
    const handBack = async (): Promise<void> => {
      // A view that the same key closes gives back the size meanwhile, and that comes first.
      await sent;
      await stage.host.viewer.handBack(refOf(terminal));
      if (held) stage.tell(`The agent has control of ${nameOf(terminal)}.`);
    };
    stage.finish(handBack().catch((error) => terminal.status === "exited" || stage.fail(error)));
  }

  /** An agent's terminal gets its size back. The person's own keeps the one that they last gave it. */
  stop(): void {
    const { stage, opened } = this;
    this.feed.stop();
    if (this.fitted && !opened.personal) stage.finish(stage.host.viewer.unfit(refOf(opened)).catch(() => {}));
    this.fitted = undefined;
  }

  private flush(): void {
    const modes = this.feed.frame?.modes ?? [];
    const text = this.typed.splice(0).map((data) => legacyInput(data, modes));
    if (text.some(Boolean)) this.send(text.join(""));
  }

  private send(data: Buffer | string): void {
    const { stage, terminal, size } = this;
    if (terminal.status === "exited" || stage.host.viewOnly?.(terminal)) return;
    // Of several viewers, the one who types decides the size.
    if (!isSameSize(terminal, size)) this.fit();
    this.sent = stage.host.viewer.type(refOf(terminal), data).catch(stage.fail);
  }

  private fit(): void {
    const { size, terminal } = this;
    this.fitted = size;
    // The list says which machines cannot be reached.
    if (size && !terminal.pipe) this.stage.host.viewer.fit(refOf(terminal), size).catch(() => {});
  }
}
