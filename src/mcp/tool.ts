import type { CallOptions } from "../client/client.js";
import type { Result, ToolSpec } from "../tools/verb.js";
import type { Caller } from "./caller.js";

export interface Tool {
  name: string;
  description: string;
  inputSchema: object;
  outputSchema?: object;
  effect: ToolSpec["effect"];
  call(args: unknown, options: CallOptions, caller: Caller): Promise<Result>;
}
