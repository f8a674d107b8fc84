// Looking at a terminal's screen, log and cue.
import { DEFAULTS, LIMITS } from "../../protocol/limits.js";
import { countLines } from "../../screen/transcript.js";
import { viewOf } from "../../screen/view.js";
import { partOf, searchLog } from "../log-search.js";
import type { Context, Operation } from "../services.js";
import { advance, firstUnread, skipped } from "../terminal/cursor.js";
import { visibleText } from "../terminal/echo.js";
import { charBudget, excerpt } from "../terminal/excerpt.js";
import { maskedIn } from "../terminal/masks.js";
import { keepReceipt } from "../terminal/receipts.js";
import type { Terminal } from "../terminal/terminal.js";
import { CueWatch } from "../waits/cue-watch.js";
import { Wait } from "../waits/wait.js";
import { findCommand } from "./history.js";

export const screen: Operation<"screen"> = async ({ terminal }, { call }) => {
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

/** With `maxTokens` it gives the head and tail of all that is new; without, all of it, a page at a time. */
export const read: Operation<"read"> = ({ terminal, maxTokens }, { call, saver }) => {
  const { log, cursors, progress, end } = terminal;
  const at = firstUnread(cursors.read);
  let to = end;
  if (maxTokens === undefined && end.offset - at.offset > LIMITS.readBytes) {
    const page = log.pageEnd(at.offset, LIMITS.readBytes);
    to = page < end.offset ? { offset: page, line: at.line + countLines(log.read(at.offset, page)) } : end;
  }
  const seen = skipped(cursors.read, to.offset);
  const text =
    maxTokens === undefined
      ? { output: visibleText(log, at.offset, to.offset, seen) }
      : excerpt(log, at, to, seen, maxTokens);
  keepReceipt(terminal, call, { key: call.key, seq: progress.seq, spans: advance(cursors.read, to, progress.seq) });
  saver.noteChanged(terminal);
  return { ...text, masked: maskedIn(terminal, text.output), log: log.path, more: to.offset < end.offset };
};

export const search: Operation<"search"> = async (
  { terminal, command, maxTokens = DEFAULTS.maxTokens, ...query },
  { call },
) => {
  const { log, end } = terminal;
  const record = command === undefined ? undefined : findCommand(terminal, command);
  const part = record && partOf(log, record.from, record.end?.to ?? end);
  const found = await searchLog(log.path, { ...query, part }, charBudget(maxTokens), call.signal);
  // A pattern may have missed a line because of a mask, so a search tells of all that the log has.
  const masked = query.pattern
    ? terminal.progress.masked || undefined
    : maskedIn(terminal, found.lines.map(({ text }) => text).join(" "));
  return { ...found, masked, log: log.path };
};

/** Brings the terminal's sighting up to date, waiting for a cue at most that long. It tells no caller of it. */
export async function learnCue(terminal: Terminal, ms: number, { call, keeper }: Context): Promise<void> {
  if (terminal.pid === 0) return;
  const wait = new Wait(terminal, call, performance.now() + ms);
  const cues = new CueWatch(wait, keeper);
  const found = await wait.until(
    async () => (await cues.check()) ?? (terminal.ended || terminal.control ? null : undefined),
  );
  if (!found && cues.facts?.reading === "no") terminal.sighting = undefined;
}
