// A terminal's screen: as text, as cells for a picture, or as frames for a viewer.
import { LIMITS } from "../../../protocol/limits.js";
import type { Frame } from "../../../protocol/viewing.js";
import { cellsOf } from "../../../screen/cells.js";
import { frameOf } from "../../../screen/frame.js";
import { viewOf } from "../../../screen/view.js";
import { newest } from "../../core/log/excerpt.js";
import { maskedIn } from "../../core/log/masks.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { Wait } from "../../core/waits/wait.js";
import { summaryOf } from "../../workspace/summary.js";
import type { Operation } from "../operation.js";

export const screen: Operation<"screen"> = async ({ terminal }, call) => {
  const wait = new Wait(terminal, call);
  await wait.until(() => !wait.midFrame || undefined);
  const view = viewOf(terminal.display.screen.current());
  return {
    ...view,
    masked: maskedIn(terminal, view.screen),
    revision: terminal.progress.revision,
    log: terminal.log.path,
  };
};

export const picture: Operation<"picture"> = async ({ terminal }, call, services) => {
  const view = await screen({ terminal }, call, services);
  return { view, ...cellsOf(terminal.display.screen.current()) };
};

const lastFrames = new WeakMap<Terminal, Pick<Frame, "stamp" | "rows">>();

/** A viewer asks for each frame when it is ready for it, so a slow or stopped one holds up nothing and misses nothing. */
export const watch: Operation<"watch", "viewers"> = async (
  { terminal, after, cols, rows, logChars },
  call,
  { viewers },
) => {
  const { progress, display, log } = terminal;
  viewers.join(call.caller, terminal);
  const stamp = (): string =>
    `${process.pid} ${cols} ${rows} ${progress.revision} ${terminal.control?.key} ${terminal.control?.asked}`;
  const wait = new Wait(terminal, call);
  await wait.until(() => (stamp() !== after && !wait.midFrame) || undefined);
  const text = logChars && newest(log, 0, terminal.end.offset, [], Math.min(logChars, LIMITS.readBytes)).text;
  const picture = frameOf(display.screen.current(), cols, rows);
  const last = lastFrames.get(terminal);
  lastFrames.set(terminal, { stamp: stamp(), rows: picture.rows });
  return {
    stamp: stamp(),
    terminal: summaryOf(terminal),
    ...picture,
    rows: picture.rows.map((row, index) => (last?.stamp === after && last?.rows[index] === row ? null : row)),
    fullScreen: display.alternate,
    text: text || undefined,
  };
};
