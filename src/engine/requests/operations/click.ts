// Clicking and scrolling with the mouse.

import { type ErrorCode, quote, TermcueError } from "../../../protocol/errors.js";
import type { Mouse } from "../../../protocol/requests.js";
import type { Cell } from "../../../protocol/types.js";
import type { Emulator } from "../../../screen/emulator.js";
import { findText } from "../../../screen/find.js";
import { mouseReach, mouseReports, wantsMouse } from "../../../screen/mouse.js";
import { textOf } from "../../../screen/view.js";
import type { Call } from "../../core/call.js";
import { write } from "../../core/input/write.js";
import { replyAtCue } from "../../core/replies/reply-at-cue.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import { checkCondition } from "../../core/waits/conditions.js";
import { CueWatch } from "../../core/waits/cue-watch.js";
import { Wait } from "../../core/waits/wait.js";
import type { Operation } from "../operation.js";

/** How many places an error lists. */
const LISTED = 8;
/**
 * curses keeps a click to itself for a sixth of a second in case a second one follows, which is longer than the silence
 * that passes for a cue. `maxMs` is for a program that does not read the click at all.
 */
const HELD_CLICK = { ms: 200, maxMs: 2000 };

export const click: Operation<"click"> = async ({ terminal, mouse, maxTokens, digest, ...options }, call) => {
  const condition = checkCondition(options.condition);
  checkMouse(mouse);
  const wait = new Wait(terminal, call);
  await wait.until(() => !wait.midFrame || undefined);
  await write(terminal, call, () => {
    const emulator = terminal.display.screen.current();
    if (terminal.spec.pipe || !wantsMouse(emulator)) {
      const cause = `The program in ${quote(terminal.spec.name)} has not asked for the mouse, so nothing was sent.`;
      throw refusal(emulator, "mouseUnavailable", `${cause} Press keys instead.`);
    }
    const reports = mouseReports(emulator, mouse.scroll ?? mouse.button ?? "left", cellOf(mouse, emulator));
    return Array.from({ length: mouse.count ?? 1 }, () => reports).flat();
  });
  if (!mouse.scroll) await outlastHeldClick(terminal, call);
  return replyAtCue(terminal, call, { condition, maxTokens, digest, from: terminal.lastInput?.end.offset ?? 0 });
};

async function outlastHeldClick(terminal: Terminal, call: Call): Promise<void> {
  const wait = new Wait(
    terminal,
    call,
    Math.min(performance.now() + HELD_CLICK.maxMs, call.startedAt + call.timeoutMs),
  );
  const cues = new CueWatch(wait);
  let readAt: number | undefined;
  await wait.until(async () => {
    const certain = (await cues.check())?.evidence === "kernel";
    if (cues.probed?.pending === false) readAt ??= performance.now();
    return certain || terminal.ended || (readAt !== undefined && wait.hasLasted(readAt, HELD_CLICK.ms)) || undefined;
  });
}

function checkMouse({ text, row, col, button, scroll }: Mouse): void {
  const refuse = (message: string): never => {
    throw new TermcueError("invalidRequest", message);
  };
  if (button && scroll) refuse("A call either clicks or scrolls. Leave out the button or the direction.");
  if (text !== undefined && (text.trim() === "" || /\p{Cc}/u.test(text)))
    refuse("The text to click is blank or has control characters. Give visible text from one row.");
  const given = [row, col].filter((number) => number !== undefined).length;
  if (text === undefined && given < 2 && (given > 0 || !scroll))
    refuse("A click needs a place. Give visible text, or both a row and a column.");
}

function cellOf({ text, row, col }: Mouse, emulator: Emulator): Cell {
  const { rows, cols } = emulator.terminal;
  if ((row ?? 0) >= rows || (col ?? 0) >= cols) {
    const message = `That cell is outside the screen. Choose one within its ${rows} rows and ${cols} columns.`;
    throw refusal(emulator, "invalidRequest", message);
  }
  const reach = mouseReach(emulator);
  const middle = (start: number, length: number): number =>
    Math.max(start, Math.min(start + Math.floor((length - 1) / 2), reach));
  if (text === undefined) return { row: row ?? middle(0, rows), col: col ?? middle(0, cols) };

  const all = findText(emulator, text);
  const chosen = all.filter(
    (at) => (row ?? at.row) === at.row && (col === undefined || (col >= at.col && col < at.col + at.width)),
  );
  const [place] = chosen;
  if (place && chosen.length === 1) return { row: place.row, col: col ?? middle(place.col, place.width) };
  if (place) {
    const cause = `${quote(text)} shows in ${chosen.length} places: ${listOf(chosen)}.`;
    throw refusal(emulator, "ambiguousText", `${cause} Give more of the text, or add its row or column.`);
  }
  const message =
    all.length > 0
      ? `${quote(text)} is not at that place, but at ${listOf(all)}. Click it there.`
      : `${quote(text)} is not on the screen. Look at the screen, and give text from one row as it shows there.`;
  throw refusal(emulator, "textNotFound", message);
}

function listOf(places: Cell[]): string {
  const listed = places.slice(0, LISTED).map(({ row, col }) => `row ${row + 1}, column ${col + 1}`);
  return listed.join("; ") + (places.length > LISTED ? `; and ${places.length - LISTED} more` : "");
}

function refusal(emulator: Emulator, code: ErrorCode, message: string): TermcueError {
  return new TermcueError(code, message, textOf(emulator));
}
