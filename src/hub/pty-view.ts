import type { Size } from "../protocol/keeper.js";
import type { Summary } from "../protocol/viewing.js";
import { MAX_VIEW, refOf } from "../viewer/viewer.js";
import { footer, messageRows, title } from "./bars.js";
import { Feed } from "./feed.js";
import { keyName, legacyInput } from "./keys.js";
import { controlLabel } from "./labels.js";
import { type Mouse, mouseInput } from "./mouse.js";
import { toHeight } from "./text.js";
import type { Picture, Stage, View } from "./view.js";

/** A terminal, live and as large as the view. Every key but ctrl+] is the program's. */
export class PtyView implements View {
  private readonly feed: Feed;
  private size: Size | undefined;
  /** The row at which the program's screen starts. */
  private top = 1;
  /** Keys wait for the first frame, which has the modes, and for the two halves that pi-tui makes of an emoji. */
  private typed: string[] = [];
  private sent: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly stage: Stage,
    private readonly opened: Summary,
  ) {
    this.feed = new Feed(stage, () => this.flush());
  }

  private get terminal(): Summary {
    return this.stage.refreshed(this.feed.frame?.terminal ?? this.opened);
  }

  draw({ cols, rows }: Size): Picture {
    const { stage, terminal, feed } = this;
    const message = messageRows(stage.host.theme, terminal, 1, cols, Math.max(1, Math.floor(rows / 6)));
    this.top = 1 + message.length;
    const height = rows - this.top - 1;
    this.size = {
      cols: Math.max(2, Math.min(cols, MAX_VIEW.cols)),
      rows: Math.max(1, Math.min(height, MAX_VIEW.rows)),
    };
    if (feed.follow(terminal, { size: this.size })) this.fit();

    const { state, personal } = terminal;
    const yours = state === "asked" || state === "person";
    const status = controlLabel(terminal);
    if (!yours && !personal && state !== "exited") status.text += "; type to take it";
    const keys = footer(stage, status, [["ctrl+]", yours ? "hand back" : "back"]], cols);
    const picture = [title(stage, terminal, cols), ...message, ...toHeight(feed.frame?.rows ?? [], height), keys];
    if (state === "exited") return { rows: picture };
    const { cursor, modes } = feed.frame ?? {};
    const shows = cursor && cursor.row < height && cursor.col < cols;
    return { rows: picture, modes, cursor: shows ? { ...cursor, row: cursor.row + this.top } : undefined };
  }

  input(data: string): void {
    const key = keyName(data);
    // Escape just before ctrl+] arrives as one key with Alt.
    if (key === "ctrl+alt+]") this.typed.push("\x1b");
    // Letters do nothing once it has ended: the rest of a word that was being typed must not reach the list.
    if (key === "ctrl+]" || key === "ctrl+alt+]" || (key === "escape" && this.terminal.status === "exited"))
      this.leave();
    else if (this.typed.push(data) === 1) queueMicrotask(() => this.feed.frame && this.flush());
  }

  mouse(mouse: Mouse): void {
    const { frame } = this.feed;
    const row = mouse.row - this.top;
    if (!frame || row < 0 || row >= frame.rows.length || mouse.col < 0 || mouse.col >= frame.terminal.cols) return;
    const report = mouseInput({ ...mouse, row }, frame.modes);
    this.flush();
    if (report) this.send(report);
  }

  hide(): void {
    this.feed.stop();
  }

  private leave(): void {
    const { stage, terminal } = this;
    this.flush();
    const handBack = async (): Promise<void> => {
      await stage.host.viewer.handBack(refOf(terminal));
      if (terminal.state === "asked" || terminal.state === "person")
        stage.tell(`The agent has control of ${terminal.name}.`);
    };
    stage.finish(this.sent.then(handBack).catch((error) => terminal.status === "exited" || stage.fail(error)));
    stage.show();
  }

  private flush(): void {
    const modes = this.feed.frame?.modes ?? [];
    const text = this.typed.splice(0).map((data) => legacyInput(data, modes));
    if (text.some(Boolean)) this.send(text.join(""));
  }

  private send(data: Buffer | string): void {
    const { stage, terminal, size } = this;
    if (terminal.status === "exited") return;
    // Of several viewers, the one who types decides the size.
    if (terminal.cols !== size?.cols || terminal.rows !== size.rows) this.fit();
    this.sent = stage.host.viewer.type(refOf(terminal), data).catch(stage.fail);
  }

  private fit(): void {
    // An ended program has no size to change, and can be looked at all the same.
    if (this.size) this.stage.host.viewer.fit(refOf(this.terminal), this.size).catch(() => {});
  }
}
