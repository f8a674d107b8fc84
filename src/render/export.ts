// Fetches a terminal's logs from the engine and saves them as a cast.
import { resolve } from "node:path";
import { quote, TermcueError } from "../protocol/errors.js";
import type { Params, Results, TerminalRef } from "../protocol/requests.js";
import type { Exported } from "../protocol/types.js";
import { writeCast } from "./cast.js";
import { save } from "./save.js";
import type { Pages } from "./timing.js";

/** A trim under way spoils an export, but leaves logs an eighth of the size for the next try. */
const TRIES = 5;

export type CallEngine = <M extends "recording" | "recordingPage">(method: M, params: Params<M>) => Promise<Results[M]>;

/** Without `file` the cast is named after the terminal, and replaces nothing. */
export async function exportCast(call: CallEngine, named: TerminalRef, cwd: string, file?: string): Promise<Exported> {
  const { name } = named;
  const path = resolve(cwd, file ?? `${name.replace(/^\.|[^\p{L}\p{N}._-]/gu, "_")}.cast`);
  const trimmed = new TermcueError(
    "busy",
    `${quote(name)} writes so fast that its log is trimmed during each export. Interrupt it, then export again.`,
  );
  for (let tries = 1, terminal = named; ; tries++) {
    const recording = await call("recording", { terminal });
    terminal = { name, id: recording.info.paneId };
    const pages =
      (log: "raw" | "timing"): Pages =>
      async (at) => {
        const { edition, base64 } = await call("recordingPage", { terminal, log, at });
        if (edition !== recording.editions[log]) throw trimmed;
        return Buffer.from(base64, "base64");
      };
    try {
      const source = { ...recording, raw: pages("raw"), timing: pages("timing") };
      const summary = await save(path, { replace: file !== undefined }, (write) => writeCast(source, write));
      return { name, file: path, ...summary };
    } catch (error) {
      if (error !== trimmed || tries === TRIES) throw error;
    }
  }
}
