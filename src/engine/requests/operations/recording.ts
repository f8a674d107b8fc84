// The raw and timing logs, from which a client makes a recording.

import { open, stat } from "node:fs/promises";
import { errnoOf, quote, TermcueError } from "../../../protocol/errors.js";
import { KiB } from "../../../protocol/limits.js";
import type { Terminal } from "../../core/terminal/terminal.js";
import type { Operation } from "../operation.js";

/** Encoding a page holds up other terminals for about a millisecond. */
const PAGE_BYTES = 512 * KiB;

/** A trim puts a new file in place of the old, and may get the inode of an earlier one. */
const editionOf = ({ ino, birthtimeMs }: { ino: number; birthtimeMs: number }): string => `${ino}@${birthtimeMs}`;

export const recording: Operation<"recording", "folder"> = async ({ terminal }, _call, { folder }) => {
  const { id, spec } = terminal;
  const raw = await stat(folder.logFile(id, "raw")).catch(explain(terminal));
  // The keeper trims the raw log and notes that in the timing log in one step, so any answer from it, even a refusal,
  // means that the note is there.
  if (!terminal.closed) await terminal.program.probe(false);
  const timing = await stat(folder.logFile(id, "timing")).catch(explain(terminal));
  return {
    info: terminal.info,
    firstSize: spec.size,
    pipe: spec.pipe,
    timingBytes: timing.size,
    editions: { raw: editionOf(raw), timing: editionOf(timing) },
  };
};

export const recordingPage: Operation<"recordingPage", "folder"> = async ({ terminal, log, at }, _call, { folder }) => {
  const file = await open(folder.logFile(terminal.id, log)).catch(explain(terminal));
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(PAGE_BYTES), 0, PAGE_BYTES, at);
    return { edition: editionOf(await file.stat()), base64: buffer.toString("base64", 0, bytesRead) };
  } finally {
    await file.close();
  }
};

function explain({ spec }: Terminal): (error: unknown) => never {
  return (error) => {
    const cause = `The raw log of ${quote(spec.name)} cannot be read (${errnoOf(error)}).`;
    throw new TermcueError("stateFolderUnusable", `${cause} Read its plain log instead.`);
  };
}
