// `termcue hub`: the hub on the person's own terminal.
import { StdinBuffer } from "@earendil-works/pi-tui";
import type { Client } from "../client/client.js";
import { borrowTerminal, windowSize } from "../viewer/borrow.js";
import { MultiHostViewer } from "../viewer/multi-host-viewer.js";
import { Painter } from "../viewer/painter.js";
import { Viewer } from "../viewer/viewer.js";
import { Hub } from "./hub.js";
import { MODE } from "./keys.js";
import { ENCODING, TRACKING } from "./mouse.js";
import { ASK_BACKGROUND, TerminalTheme } from "./theme.js";

// Not pi-tui's own TUI class: on a resize it erases the person's scrollback, and it sets none of a program's modes.
export async function runHub({ target }: Client, vias?: (string | undefined)[]): Promise<void> {
  const viewer = vias ? new MultiHostViewer(vias) : new Viewer({ ...target, passive: true });
  // An origin or a task is refused here, while the error can still be printed as any other.
  await (viewer instanceof MultiHostViewer ? viewer.reached() : viewer.snapshot()).catch((error) => {
    viewer.close();
    throw error;
  });
  const { stdin, stdout } = process;
  const [theme, painter, keys] = [new TerminalTheme(), new Painter(), new StdinBuffer()];
  const closing = new AbortController();
  const close = (): void => closing.abort();
  const restore = borrowTerminal(close);
  let due = false;
  let shown: string | undefined;

  const height = (): number => windowSize().rows;
  const paint = (): void => {
    due = false;
    if (closing.signal.aborted) return;
    const size = windowSize();
    const { rows, cursor, modes = [] } = hub.draw(size.cols);
    const picture = { rows, cursor, modes: ownModes(modes) };
    const fingerprint = JSON.stringify(picture);
    if (fingerprint !== shown) stdout.write(painter.paint(picture, undefined, size));
    shown = fingerprint;
  };
  const requestRender = (): void => {
    if (!due) setImmediate(paint);
    due = true;
  };
  const hub = new Hub({
    viewer,
    theme,
    height,
    requestRender,
    onClose: close,
    workspaces: true,
    // A preview of the hub's own terminal would redraw for ever.
    filter: ({ terminalId }) => terminalId !== process.env.TERMCUE_TERMINAL,
    ownerLabel: ({ owner }) => owner.replace(/^(mcp-\d+)-\w+$/, "$1"),
  });

  const onInput = (data: string): void => {
    if (theme.learn(data)) requestRender();
    else if (!closing.signal.aborted) hub.handleInput(data);
  };
  keys.on("data", onInput).on("paste", (text) => onInput(`\x1b[200~${text}\x1b[201~`));
  stdin.setEncoding("utf8");
  stdin.on("data", (data: string) => keys.process(data));
  stdout.on("resize", () => {
    painter.forget();
    shown = undefined;
    requestRender();
  });
  stdout.write(ASK_BACKGROUND);
  requestRender();

  await new Promise((resolve) => closing.signal.addEventListener("abort", resolve));
  keys.destroy();
  restore();
  await hub.dispose();
  viewer.close();
}

/** A paste is always marked, so that it is never taken for keys, and the mouse is always read in one encoding. */
function ownModes(modes: number[]): number[] {
  const kept = modes.filter((mode) => ![MODE.paste, ...Object.values(ENCODING)].includes(mode));
  const tracking = Object.values(TRACKING).some((mode) => modes.includes(mode));
  return [...kept, MODE.paste, ...(tracking ? [ENCODING.sgr] : [])];
}
