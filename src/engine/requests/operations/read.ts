// Reading a terminal's plain log.
import { DEFAULTS, LIMITS } from "../../../protocol/limits.js";
import { countLines } from "../../../screen/transcript.js";
import { findCommand, sliceOf } from "../../core/log/command-output.js";
import { digestSlice, improveExcerpt, withTroubleCount } from "../../core/log/digests.js";
import { charBudget, excerpt } from "../../core/log/excerpt.js";
import { maskedIn } from "../../core/log/masks.js";
import { partOf, searchLog, searchRows } from "../../core/log/search.js";
import { withReceipt } from "../../core/replies/receipts.js";
import { advance, firstUnread, skipped } from "../../core/terminal/cursor.js";
import { visibleText } from "../../core/terminal/echo.js";
import type { Operation } from "../operation.js";

/** With `maxTokens` it gives the head and tail of all that is new; without, all of it, a page at a time. */
export const read: Operation<"read"> = async ({ terminal, maxTokens, countTrouble }, call) => {
  const { log, cursors, progress, end } = terminal;
  const at = firstUnread(cursors.read);
  let to = end;
  if (maxTokens === undefined && end.offset - at.offset > LIMITS.readBytes) {
    const page = log.pageEnd(at.offset, LIMITS.readBytes);
    to = page < end.offset ? { offset: page, line: at.line + countLines(log.read(at.offset, page)) } : end;
  }
  const slice = { from: at, to, hidden: skipped(cursors.read, to.offset) };
  const plain =
    maxTokens === undefined
      ? { output: visibleText(log, at.offset, to.offset, slice.hidden) }
      : excerpt(terminal, slice, maxTokens);
  // What a reader was shown is not what a later `until` of the same owner waits for. The library's pages do not count.
  if (maxTokens !== undefined) {
    cursors.join(call.caller.owner, progress.seq);
    cursors.edit(() => Object.assign(cursors.of(call.caller.owner), { readTo: to.offset }));
  }
  withReceipt(terminal, call, () => ({
    key: call.key,
    seq: progress.seq,
    spans: advance(cursors.read, to, progress.seq),
  }));
  const text = countTrouble ? await withTroubleCount(terminal, slice, plain, call.signal) : plain;
  return { ...text, masked: maskedIn(terminal, text.output), log: log.path, more: to.offset < end.offset };
};

export const search: Operation<"search"> = async (
  { terminal, command, maxTokens = DEFAULTS.maxTokens, ...query },
  call,
) => {
  const { log, display, progress } = terminal;
  const { pattern, from, to } = query;
  const record = command === undefined ? undefined : findCommand(terminal, command);
  const part = record && partOf(terminal, sliceOf(terminal, record));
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
export const digest: Operation<"digest"> = async ({ terminal, command, from, to, maxTokens }, { signal }) => {
  const record = command === undefined ? undefined : findCommand(terminal, command);
  const exitCode = (record ? record.end : terminal.progress.exit)?.exitCode;
  const slice = sliceOf(terminal, record);
  const plain = excerpt(terminal, slice, maxTokens ?? DEFAULTS.maxTokens);
  const producer = { command: record?.text ?? terminal.spec.command, exitCode };
  const found =
    from === undefined && to === undefined
      ? await improveExcerpt(terminal, slice, plain, producer, { mode: "always", maxTokens, signal })
      : await digestSlice(terminal, slice, { maxTokens, signal, succeeded: exitCode === 0, lines: { from, to } });
  const { output, ...cut } = found ?? plain;
  return { output: output.replace(/\n$/, ""), ...cut, masked: maskedIn(terminal, output), log: terminal.log.path };
};
