import { textOf } from "../../../screen/view.js";
import type { TerminalContent } from "./content.js";

/** Whether a program has taken the whole screen. Some, such as top and dialog, draw by position on the main one. */
export function isFullScreen(terminal: TerminalContent): boolean {
  const { display, lastInput } = terminal;
  if (display.alternate) return true;
  const { jumps, lastJump } = display.controls.state;
  const drawn = jumps > (lastInput?.jumps ?? 0) || lastJump?.line === display.transcript.cursorLine;
  return drawn && (display.screen.modes.cursorHidden || hasTextBelowCursor(terminal));
}

/** A full screen that is empty, as a pager's before its pipe delivers, or where Enter left the cursor on an empty row. */
export function looksUnfinished({ display, lastInput }: TerminalContent): boolean {
  const emulator = display.screen.current();
  const text = textOf(emulator);
  const { cursorX, cursorY } = emulator.terminal.buffer.active;
  const onEmptyRow = !display.screen.modes.cursorHidden && cursorX === 0 && !text.split("\n")[cursorY];
  return text === "" || (onEmptyRow && lastInput?.entered === true);
}

export function hasTextBelowCursor({ display }: TerminalContent): boolean {
  const emulator = display.screen.current();
  return textOf(emulator).split("\n").length > emulator.terminal.buffer.active.cursorY + 1;
}
