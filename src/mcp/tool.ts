import type { CallOptions } from "../client/client.js";
import type { Result, ToolSpec } from "../tools/verb.js";

/** Hosts give up on a call after about a minute. */
export const MAX_WAIT_MS = 50_000;

export interface Tool {
  name: string;
  description: string;
  inputSchema: object;
  outputSchema?: object;
  effect: ToolSpec["effect"];
  call(args: unknown, options: CallOptions): Promise<Result>;
}
