import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { isHeld, refOf } from "../viewer/panes.js";
import { isSameSize, sizeIn } from "../viewer/sizes.js";
import { messageRows } from "./bars.js";
import type { HubContext } from "./context.js";
import { nameOf } from "./format.js";
import { FrameWatcher } from "./frame-watcher.js";
import { legacyInput } from "./keys.js";
import { type Mouse, mouseInput } from "./mouse.js";
import { logRows } from "./text.js";
import type { Picture } from "./view.js";

/** For a pane that gets no keys, so that a flood there does not slow the one that does. */
const INACTIVE_FRAME_MS = 100;

/** A terminal, live and as large as the room that it is given. */
export class LivePane {
  private readonly watcher: FrameWatcher;
  private size: Size | undefined;
  private fitted: Size | undefined;
  /** The row at which the program's screen starts. */
  private top = 0;
  /** Keys wait for the first frame, which has the modes, and for the two halves that pi-tui makes of an emoji. */
  private typed: string[] = [];
  /** The last thing sent since control was handed back, which may have taken it. */
  private sent: Promise<unknown> | undefined;

  constructor(
    private readonly context: HubContext,
    private readonly opened: Summary,
  ) {
    this.watcher = new FrameWatcher(context, () => this.flush());
  }

  get terminal(): Summary {
    return this.context.refreshed(this.watcher.frame?.terminal ?? this.opened);
  }

  /** Whether there is control to hand back. */
  get held(): boolean {
    return isHeld(this.terminal) && this.context.isShared(this.terminal);
  }

  draw({ cols, rows }: Size, active: boolean): Picture {
    const { context, terminal, watcher } = this;
    const message = messageRows(context.host.theme, terminal, 1, cols, Math.max(1, Math.ceil(rows / 6)));
    this.top = message.length;
    const size = sizeIn({ cols, rows: rows - this.top });
    const logChars = terminal.pipe ? 2 * size.cols * size.rows : undefined;
    this.size = size;
    watcher.follow(terminal, { size, logChars, intervalMs: active ? undefined : INACTIVE_FRAME_MS });
    if (context.mayResize && !isSameSize(size, this.fitted)) this.fit();

    const { cursor, modes, text = "", rows: screen = [] } = watcher.frame ?? {};
    const picture = [...message, ...(terminal.pipe ? logRows(text, size.cols, size.rows) : screen)];
    if (terminal.state === "exited") return { rows: picture };
    const shows = cursor && cursor.row < size.rows && cursor.col < cols;
    return { rows: picture, modes, cursor: shows ? { ...cursor, row: cursor.row + this.top } : undefined };
  }

  type(data: string): void {
    if (this.typed.push(data) === 1) queueMicrotask(() => this.watcher.frame && this.flush());
  }

  mouse(mouse: Mouse): void {
    const { frame } = this.watcher;
    const row = mouse.row - this.top;
    if (!frame || row < 0 || row >= frame.rows.length || mouse.col < 0 || mouse.col >= frame.terminal.cols) return;
    const report = mouseInput({ ...mouse, row }, frame.modes);
    this.flush();
    if (report) this.send(report);
  }

  takeControl(): void {
    this.sent = this.context.host.viewer.takeControl(refOf(this.terminal)).catch(this.context.fail);
    this.context.finish(this.sent);
  }

  handBack(): void {
    this.flush();
    const { context, terminal, sent, held } = this;
    this.sent = undefined;
    if (!sent && !held) return;
    const handBack = async (): Promise<void> => {
      // A view that the same key closes gives back the size meanwhile, and that comes first.
      await sent;
      await context.host.viewer.handBack(refOf(terminal));
      if (held) context.tell(`The agent has control of ${nameOf(terminal)}.`);
    };
    context.finish(handBack().catch((error) => terminal.status === "exited" || context.fail(error)));
  }

  /** An agent's terminal gets its size back. The person's own keeps the one that they last gave it. */
  stop(): void {
    const { context, opened } = this;
    this.watcher.stop();
    if (this.fitted && !opened.personal) context.finish(context.host.viewer.unfit(refOf(opened)).catch(() => {}));
    this.fitted = undefined;
  }

  private flush(): void {
    const modes = this.watcher.frame?.modes ?? [];
    const text = this.typed.splice(0).map((data) => legacyInput(data, modes));
    if (text.some(Boolean)) this.send(text.join(""));
  }

  private send(data: Buffer | string): void {
    const { context, terminal, size } = this;
    if (terminal.status === "exited" || context.host.viewOnly?.(terminal)) return;
    // Of several viewers, the one who types decides the size.
    if (!isSameSize(terminal, size)) this.fit();
    this.sent = context.host.viewer.type(refOf(terminal), data).catch(context.fail);
  }

  private fit(): void {
    const { size, terminal } = this;
    this.fitted = size;
    // The list says which machines cannot be reached.
    if (size && !terminal.pipe) this.context.host.viewer.fit(refOf(terminal), size).catch(() => {});
  }
}
