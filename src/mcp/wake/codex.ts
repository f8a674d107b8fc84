// Codex starts a turn of an idle thread when `codex queue` gives it a message.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Caller } from "../caller.js";
import type { Refusal, Waker } from "./waker.js";

/** Codex names its own program only to a server that declares this. The one on PATH may be another version, or none. */
export const CODEX_CAPABILITIES = { "codex/sandbox-state": {} };

const QUEUE_MS = 60_000;

export function codexWaker(meta: Caller["meta"]): Waker | Refusal {
  const { threadId } = meta;
  const program = (meta["codex/sandbox-launcher"] as { codexExecutable?: unknown } | undefined)?.codexExecutable;
  if (typeof threadId !== "string" || typeof program !== "string") return "it needs a newer Codex";
  const turn = meta["x-codex-turn-metadata"] as { turn_trigger?: unknown; thread_source?: unknown } | undefined;
  // Both would take the message, and never act on it for whoever awaits their answer.
  if (turn?.turn_trigger === "exec") return "codex exec ends with its turn";
  if (turn?.thread_source !== "user") return "only a person's own thread can be";
  return {
    async wake(message) {
      await promisify(execFile)(program, ["queue", `--thread=${threadId}`, `--message=${message}`], {
        timeout: QUEUE_MS,
      });
    },
    release() {},
  };
}
