import type { Caller } from "../caller.js";
import type { Background } from "./wakes.js";

/** Claude Code lets its agent go on when a call has lasted this long. The variable is its own. */
const CLAUDE_BACKGROUND_MS = Number(process.env.CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS) || 120_000;

/** What becomes of a slow call with these arguments, if its host does not simply go on waiting. */
export function backgroundOf(
  { host }: Caller,
  verb: string,
  values: { name?: string; names?: string[]; in?: string },
): Background | undefined {
  if (host !== "claude") return undefined;
  const named = [values.name, values.in, values.names].flat().filter((name) => name !== undefined);
  return {
    afterMs: CLAUDE_BACKGROUND_MS,
    awaits: (name) => (named.length > 0 ? named.includes(name) : verb === "wait"),
  };
}
