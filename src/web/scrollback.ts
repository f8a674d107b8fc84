// The page is sent only frames, so it takes a terminal's scrollback from the plain log.
import type { Client } from "../client/client.js";
import type { LogLines } from "../protocol/types.js";
import type { AskParams } from "./messages.js";

/** About 2,000 lines of ordinary output, which a page lays out at once. */
const MAX_TOKENS = 40_000;

export async function tailOf(client: Client, { terminal, chars }: AskParams<"tail">): Promise<{ text: string }> {
  const { text = "" } = await client.call("watch", { terminal, logChars: chars, rows: 1 });
  return { text };
}

/** Finds literal text, in either case, in the whole log. */
export function searchLog(client: Client, { terminal, text }: AskParams<"search">): Promise<LogLines> {
  const pattern = { source: text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags: "i" };
  return client.call("search", { terminal, pattern, maxTokens: MAX_TOKENS });
}

export function linesOf(client: Client, range: AskParams<"lines">): Promise<LogLines> {
  return client.call("search", { ...range, maxTokens: MAX_TOKENS });
}
