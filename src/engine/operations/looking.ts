// Looking at a terminal's screen, log and cue.
import { DEFAULTS, LIMITS } from "../../protocol/limits.js";
import { countLines } from "../../screen/transcript.js";
import { viewOf } from "../../screen/view.js";
import { partOf, searchLog, searchRows } from "../log-search.js";
import type { Context, Operation } from "../services.js";
import { advance, firstUnread, skipped } from "../terminal/cursor.js";
import { digestStretch, improveExcerpt, withTroubleCount } from "../terminal/digests.js";
import { visibleText } from "../terminal/echo.js";
import { charBudget, excerpt } from "../terminal/excerpt.js";
import { maskedIn } from "../terminal/masks.js";
import { keepReceipt } from "../terminal/receipts.js";
import type { Terminal } from "../terminal/terminal.js";
import { CueWatch } from "../waits/cue-watch.js";
import { Wait } from "../waits/wait.js";
import { findCommand, stretchOf } from "./history.js";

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
export const read: Operation<"read"> = async ({ terminal, maxTokens, countTrouble }, { call, saver }) => {
  const { log, cursors, progress, end } = terminal;
  const at = firstUnread(cursors.read);
  let to = end;
  if (maxTokens === undefined && end.offset - at.offset > LIMITS.readBytes) {
    const page = log.pageEnd(at.offset, LIMITS.readBytes);
    to = page < end.offset ? { offset: page, line: at.line + countLines(log.read(at.offset, page)) } : end;
  }
  const stretch = { from: at, to, hidden: skipped(cursors.read, to.offset) };
  const plain =
    maxTokens === undefined
      ? { output: visibleText(log, at.offset, to.offset, stretch.hidden) }
      : excerpt(terminal, stretch, maxTokens);
  keepReceipt(terminal, call, { key: call.key, seq: progress.seq, spans: advance(cursors.read, to, progress.seq) });
  saver.noteChanged(terminal);
  const text = countTrouble ? await withTroubleCount(terminal, stretch, plain, call.signal) : plain;
  return { ...text, masked: maskedIn(terminal, text.output), log: log.path, more: to.offset < end.offset };
};

export const search: Operation<"search"> = async (
  { terminal, command, maxTokens = DEFAULTS.maxTokens, ...query },
  { call },
) => {
  const { log, display, progress } = terminal;
  const { pattern, from, to } = query;
  const record = command === undefined ? undefined : findCommand(terminal, command);
  const part = record && partOf(terminal, stretchOf(terminal, record));
  const budget = charBudget(maxTokens);
  const onScreen = pattern && display.alternate && !record?.end && from === undefined && to === undefined;
  const screenRows = onScreen ? searchRows(display.text, pattern, query.context) : [];
  const found = await searchLog(log.path, { ...query, part }, budget, call.signal);
  // A pattern may have missed a line because of a mask, so a search tells of all that the log has.
  const masked = pattern
    ? progress.masked || undefined
    : maskedIn(terminal, found.lines.map(({ text }) => text).join(" "));
  return { ...found, screenRows: screenRows.length > 0 ? screenRows : undefined, masked, log: log.path };
};

/** Whoever asks for the digest of a command that has not succeeded is looking for what went wrong. */
export const digest: Operation<"digest"> = async ({ terminal, command, from, to, maxTokens }, { call: { signal } }) => {
  const record = command === undefined ? undefined : findCommand(terminal, command);
  const exitCode = (record ? record.end : terminal.progress.exit)?.exitCode;
  const stretch = stretchOf(terminal, record);
  const plain = excerpt(terminal, stretch, maxTokens ?? DEFAULTS.maxTokens);
  const producer = { command: record?.text ?? terminal.about.command, exitCode };
  const found =
    from === undefined && to === undefined
      ? await improveExcerpt(terminal, stretch, plain, producer, { mode: "always", maxTokens, signal })
      : await digestStretch(terminal, stretch, { maxTokens, signal, succeeded: exitCode === 0, lines: { from, to } });
  const { output, ...cut } = found ?? plain;
  return { output: output.replace(/\n$/, ""), ...cut, masked: maskedIn(terminal, output), log: terminal.log.path };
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
