import { CLIENT_INFO_META_KEY, type Server, type ServerContext } from "@modelcontextprotocol/server";

/** The names by which hosts introduce themselves. */
const HOSTS = { "claude-code": "claude", "codex-mcp-client": "codex", opencode: "opencode" } as const;

/** What a call says of the host that made it. */
export interface Caller {
  /** Absent for a host that termcue knows nothing special about. */
  host?: (typeof HOSTS)[keyof typeof HOSTS];
  meta: Record<string, unknown>;
  /** What the hook that the host started for this call knows it by. */
  hookId?: unknown;
}

/** `wakeId` is an argument that OpenCode's plugin adds to a call. */
export function callerOf(server: Server, { mcpReq }: ServerContext, wakeId: unknown): Caller {
  // Newer versions of the protocol name the client in each request, and older ones only at the start.
  const envelope = mcpReq.envelope as Record<string, { name?: string } | undefined> | undefined;
  const name = (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
  const host = Object.entries(HOSTS).find(([known]) => known === name)?.[1];
  const meta: Caller["meta"] = mcpReq._meta ?? {};
  return { host, meta, hookId: host === "claude" ? meta["claudecode/toolUseId"] : wakeId };
}
