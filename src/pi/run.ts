import type { ExecReply } from "../protocol/requests.js";
import type { PartialReply } from "../protocol/types.js";
import type { Frame, Summary } from "../protocol/viewing.js";
import type { Viewer } from "../viewer/viewer.js";
import { type ExecDetails, isOver, KEPT_CHARS, withFrame, withReply } from "./details.js";

/** Often enough for a row to look live, and seldom enough that a flood costs Pi little. */
const FRAME_MS = 150;

/** One exec_command, from its call to the end of its command, as its row shows it. */
export class Run {
  details: ExecDetails = { state: "running", output: "", startedAt: Date.now() };
  /** The first line of its row, as that was last drawn. */
  heading: string | undefined;
  /** Its terminal's name, once that is being followed. */
  private name: string | undefined;
  private readonly stop = new AbortController();

  /** Without a viewer there is no row to keep live, and the call's own results are all that is known. */
  constructor(
    private readonly viewer: Viewer | undefined,
    public onChange: (details: ExecDetails) => void,
  ) {}

  progress({ name, output }: PartialReply): void {
    if (this.viewer) void this.follow(this.viewer, name);
    else this.set({ ...this.details, output });
  }

  /** `tty` needs a look at the screen, since a reply has only plain text. */
  async returned(reply: ExecReply, tty: boolean): Promise<void> {
    const { viewer, stop } = this;
    const { name, session } = reply;
    if (session === undefined) stop.abort();
    const replied = withReply(this.details, reply);
    const look = tty
      ? viewer?.frames({ name }, { logChars: KEPT_CHARS, signal: new AbortController().signal }).next()
      : undefined;
    // The model's result does not depend on the picture.
    const frame: Frame | undefined = (await look?.catch(() => undefined))?.value;
    this.set(isOver(this.details) ? { ...this.details, session } : frame ? withFrame(replied, frame) : replied);
    if (viewer && session !== undefined) void this.follow(viewer, name);
  }

  runsIn({ name }: Summary): boolean {
    return name === this.name;
  }

  /** A program can open a port or start to wait with no change to its picture. */
  seen(terminal: Summary): void {
    const { state, ports } = terminal;
    if (this.runsIn(terminal) && state !== "exited" && !isOver(this.details))
      this.set({ ...this.details, state, ports });
  }

  /** Its command was ended from outside. */
  stopped(): void {
    this.stop.abort();
    if (!isOver(this.details)) this.set({ ...this.details, state: "stopped", ports: [], endedAt: Date.now() });
  }

  private async follow(viewer: Viewer, name: string): Promise<void> {
    const { signal } = this.stop;
    if (this.name !== undefined) return;
    this.name = name;
    try {
      for await (const frame of viewer.frames({ name }, { logChars: KEPT_CHARS, intervalMs: FRAME_MS, signal })) {
        if (signal.aborted) return;
        const { session = this.details.session, ...rest } = withFrame(this.details, frame);
        this.set({ ...rest, session });
        if (isOver(this.details)) return;
      }
    } catch {
      // The terminal was removed, or termcue was stopped.
      this.stopped();
    }
  }

  private set(details: ExecDetails): void {
    this.details = details;
    this.onChange(details);
  }
}
