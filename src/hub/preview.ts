import type { Frame, Summary } from "../protocol/viewing.js";
import { MAX_VIEW } from "../viewer/sizes.js";
import { coloured, muted, rule, strong } from "./bars.js";
import type { HubContext } from "./context.js";
import { directoryOf, tabOf, taskOf } from "./format.js";
import { FrameWatcher } from "./frame-watcher.js";
import { controlLabel } from "./ownership.js";
import { clip, logRows, safe } from "./text.js";

/** A preview is for a glance, and must not cost what the program's own redraws do. */
const INTERVAL_MS = 200;

/** The live picture of the selected terminal, under a rule that names it. It resizes nothing. */
export class Preview {
  private readonly watcher: FrameWatcher;

  constructor(private readonly context: HubContext) {
    this.watcher = new FrameWatcher(context);
  }

  draw(terminal: Summary, width: number, height: number): string[] {
    const [cols, rows] = [Math.max(2, Math.min(width - 3, MAX_VIEW.cols)), height - 1];
    const logChars = terminal.pipe ? 2 * cols * rows : undefined;
    this.watcher.follow(terminal, { size: { cols, rows: MAX_VIEW.rows }, logChars, intervalMs: INTERVAL_MS });
    const { frame } = this.watcher;
    const shown = frame ? (terminal.pipe ? logRows(frame.text ?? "", cols, rows) : crop(frame, rows)) : [];
    const content = frame && !shown.some(Boolean) ? [this.context.host.theme.fg("muted", "No output")] : shown;
    return [this.rule(terminal, width), ...content.map((row) => `  ${clip(row, cols)}`)];
  }

  stop(): void {
    this.watcher.stop();
  }

  private rule(terminal: Summary, width: number): string {
    const { theme } = this.context.host;
    const pane = this.context.paneIndex.ofTerminal(terminal);
    const where = pane ? [taskOf(pane), `${safe(pane.workspace.name)}, tab ${tabOf(pane)}`] : [];
    const details = [...where, directoryOf(terminal.cwd, terminal.machine)].filter(Boolean).join("  ");
    const left = [strong(theme, safe(terminal.name)), muted(theme, `  ${details}`)];
    return rule(theme, left, [coloured(theme, controlLabel(terminal, this.context))], width);
  }
}

/** The newest rows; of a full-screen program, the top ones, unless its cursor is below them. */
function crop({ rows, cursor, fullScreen }: Frame, height: number): string[] {
  const last = Math.max(cursor?.row ?? 0, fullScreen ? 0 : rows.findLastIndex(Boolean));
  const top = Math.max(0, last + 1 - height);
  return rows.slice(top, top + height);
}
