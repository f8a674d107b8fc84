import { TermcueError } from "../protocol/errors.js";
import type { Size } from "../protocol/keeper.js";
import { oneLine } from "../protocol/one-line.js";
import type { TerminalRef } from "../protocol/requests.js";
import type { Frame, State } from "../protocol/viewing.js";
import { borrowTerminal, windowSize } from "./borrow.js";
import { Painter, type StatusLine, withBanner } from "./painter.js";
import { isHeld } from "./panes.js";
import { isSameSize, sizeIn } from "./sizes.js";
import type { Viewer } from "./viewer.js";

/** Ctrl+], or the marks around a paste, inside which it is only text. */
const SPECIAL = /\x1d|\x1b\[20[01]~/g;

export interface Ending {
  /** left: by Ctrl+]. lost: by a signal or a closed terminal, which hands nothing back. */
  how: "left" | "lost" | "exited" | "removed";
  last?: Frame;
}

/** One person's view of one terminal, on their own terminal. */
export class Attachment {
  private readonly painter = new Painter();
  private restart = new AbortController();
  private how: Ending["how"] | undefined;
  private frame: Frame | undefined;
  private notice: string | undefined;
  private pasting = false;
  private sending: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly viewer: Viewer,
    private readonly terminal: TerminalRef,
    private readonly readOnly: boolean,
  ) {}

  async run(): Promise<Ending> {
    const restore = borrowTerminal(() => this.end("lost"));
    process.stdin.on("data", (data: Buffer) => this.onKeys(data));
    process.stdout.on("resize", () => this.restart.abort());
    try {
      while (!this.how) await this.follow();
      await this.sending;
      if (this.how !== "exited") await this.viewer.unfit(this.terminal);
      if (this.how === "left" && !this.readOnly) await this.viewer.handBack(this.terminal);
    } catch (error) {
      if (TermcueError.from(error).code !== "terminalNotFound") throw error;
      this.how = "removed";
    } finally {
      restore();
    }
    return { how: this.how, last: this.frame };
  }

  /** All but the status line. */
  private get view(): Size {
    const { cols, rows } = windowSize();
    return { cols: Math.max(2, cols), rows: Math.max(1, rows - 1) };
  }

  /** Shows frames until the size changes or the attachment ends. */
  private async follow(): Promise<void> {
    this.restart = new AbortController();
    const { signal } = this.restart;
    this.painter.forget();
    if (!this.readOnly) await this.viewer.fit(this.terminal, this.view);
    for await (const frame of this.viewer.frames(this.terminal, { size: this.view, signal })) {
      this.frame = frame;
      this.paint();
      if (frame.terminal.status === "exited") this.end("exited");
    }
  }

  private paint(): void {
    const { frame, view, readOnly } = this;
    if (!frame || this.how) return;
    const status = this.status(frame);
    const shown = frame.terminal.state === "asked" ? withBanner(frame, status, view) : frame;
    const line = shown === frame ? status : { ...status, text: readOnly ? "watching" : "type to take control" };
    const size = { ...view, rows: view.rows + 1 };
    process.stdout.write(this.painter.paint(readOnly ? { ...shown, modes: [] } : shown, line, size));
  }

  private status({ terminal }: Frame): StatusLine {
    const { name, state, message, personal, agent, pipe } = terminal;
    const yours = isHeld(terminal);
    const words: Partial<Record<State, string>> = {
      asked: this.readOnly ? "the agent asks for a person" : "the agent asks you",
      person: this.readOnly ? "a person has control" : "you have control",
      secret: this.readOnly ? "it wants a password" : "it wants a password; type to take control",
    };
    const own = agent ? "your keys go to the agent" : "your shell";
    const usual = this.readOnly || pipe ? "watching" : personal ? own : "the agent has control; type to take it";
    const says = this.notice ?? `${words[state] ?? usual}${message ? `: ${message}` : ""}`;
    const keys = yours && !this.readOnly ? "ctrl+] hands back" : "ctrl+] leaves";
    return {
      text: oneLine(`${name} · ${says}${terminal.masked ? " · secrets masked" : ""}`, 500),
      keys,
      urgent: yours || state === "secret" || this.notice !== undefined,
    };
  }

  private onKeys(data: Buffer): void {
    if (this.how) return;
    let leaveAt = -1;
    for (const { 0: found, index } of data.toString("latin1").matchAll(SPECIAL)) {
      if (found !== "\x1d") this.pasting = found === "\x1b[200~";
      else if (!this.pasting && leaveAt < 0) leaveAt = index;
    }
    const typed = leaveAt < 0 ? data : data.subarray(0, leaveAt);
    if (!this.readOnly && typed.length > 0) this.send(typed);
    if (leaveAt >= 0 || (this.readOnly && /^[q\x03]$/.test(data.toString()))) this.end("left");
  }

  private send(data: Buffer): void {
    const { view, frame } = this;
    // Of several viewers, the one who types decides the size.
    if (frame && !isSameSize(frame.terminal, sizeIn(view))) void this.viewer.fit(this.terminal, view);
    const tell = (notice: string | undefined): void => {
      if (notice === this.notice) return;
      this.notice = notice;
      this.paint();
    };
    this.sending = this.viewer.type(this.terminal, data).then(
      () => tell(undefined),
      (error: Error) => tell(error.message),
    );
  }

  private end(how: Ending["how"]): void {
    this.how ??= how;
    this.restart.abort();
  }
}
