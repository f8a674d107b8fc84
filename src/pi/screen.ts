// What Pi last drew. Its two modes tell that in different ways, and neither through the type that extensions get.
import { stripVTControlCharacters as plain } from "node:util";
import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";

export type Tui = Parameters<Parameters<ExtensionUIContext["custom"]>[0]>[0];

interface Drawn {
  getScreenLines?(): string[];
  captureRenderState?(): { previousLines: string[] };
}

/** Whether a line was within the window. Undefined in a Pi that does not tell. */
export function wasOnScreen(tui: Tui, line: string): boolean | undefined {
  const drawn = tui as Drawn;
  const lines = drawn.getScreenLines?.() ?? drawn.captureRenderState?.().previousLines.slice(-tui.terminal.rows);
  // A scroll bar can cover the last column.
  const wanted = plain(line).slice(0, -1).trim();
  return lines?.some((each) => plain(each).includes(wanted));
}
