import type { TerminalRef } from "../protocol/requests.js";
import { ENTER, LEAVE, Painter } from "../viewer/painter.js";
import type { Viewer } from "../viewer/viewer.js";
import type { Picture } from "./messages.js";

interface View {
  stop: AbortController;
  resume?: () => void;
}

/**
 * The terminals that one page shows. The page is sent frames and never a program's output, so that no program's escape
 * sequence reaches a browser. Each view has at most one frame on its way, so a flood costs the page a bounded amount.
 */
export class Views {
  private readonly views = new Map<number, View>();

  constructor(
    private readonly viewer: Viewer,
    private readonly show: (view: number, picture: Picture) => void,
  ) {}

  /** Lasts until `unwatch`. */
  async watch(id: number, terminal: TerminalRef): Promise<void> {
    this.unwatch(id);
    const view: View = { stop: new AbortController() };
    this.views.set(id, view);
    const { signal } = view.stop;
    const painter = new Painter();
    let size = "";
    // After a lost socket, the view still has the modes of its last picture.
    let reset = LEAVE + ENTER;
    for await (const frame of this.viewer.frames(terminal, { signal })) {
      if (signal.aborted) break;
      const { cols, rows, status } = frame.terminal;
      if (size !== `${cols} ${rows}`) painter.forget();
      size = `${cols} ${rows}`;
      // The modes of a program that has ended would only keep the mouse from selecting.
      const shown = status === "exited" ? { ...frame, cursor: undefined, modes: [] } : frame;
      const paint = reset + painter.paint(shown, undefined, { cols, rows });
      reset = "";
      const anchor = frame.cursor?.row ?? (frame.fullScreen ? 0 : frame.rows.findLastIndex(Boolean));
      await new Promise<void>((resolve) => {
        view.resume = resolve;
        this.show(id, { cols, rows, paint, anchor, fullScreen: frame.fullScreen });
      });
    }
  }

  next(id: number): void {
    this.views.get(id)?.resume?.();
  }

  unwatch(id: number): void {
    this.views.get(id)?.stop.abort();
    this.next(id);
    this.views.delete(id);
  }

  close(): void {
    for (const id of this.views.keys()) this.unwatch(id);
  }
}
