// How long one call may wait before its host would give up on it.
import type { Caller } from "./caller.js";

/** Most hosts give up on a call after about a minute. */
const MAX_WAIT_MS = 50_000;
/** Claude Code gives up after 30 minutes without progress. A longer wait is better spent idle, with `notify`. */
const LONGEST_WAIT_MS = 25 * 60_000;
/** The share of a host's limit that a wait may take. The rest is for starting the program and making the reply. */
const SHARE = 5 / 6;

export function waitLimit({ host, meta }: Caller): number {
  switch (host) {
    case "claude":
      return within(Number(process.env.MCP_TOOL_TIMEOUT)) ?? LONGEST_WAIT_MS;
    case "codex":
      // Codex does not tell a server its limit, so the installer writes it twice: as the setting and as this variable.
      return within(1000 * Number(process.env.TERMCUE_CODEX_TIMEOUT_SEC)) ?? MAX_WAIT_MS;
    case "opencode":
      // Each notice of progress restarts its clock.
      return meta.progressToken === undefined ? MAX_WAIT_MS : LONGEST_WAIT_MS;
    default:
      return MAX_WAIT_MS;
  }
}

const within = (limitMs: number): number | undefined =>
  limitMs >= 1000 ? Math.min(Math.floor(limitMs * SHARE), LONGEST_WAIT_MS) : undefined;
