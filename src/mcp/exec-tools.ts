import type { Client } from "../client/client.js";
import { EXEC_RESULT } from "../tools/exec/schemas.js";
import { ExecTools } from "../tools/exec/tools.js";
import type { Tool } from "./tool.js";
import { waitLimit } from "./wait-limit.js";

export function execTools(client: Client): Tool[] {
  const { definitions } = new ExecTools(client);
  // The host, and so the longest wait, is known only at the first call.
  let tools: ExecTools | undefined;
  return (["exec_command", "write_stdin"] as const).map((name) => ({
    name,
    description: definitions[name].description,
    inputSchema: definitions[name].schema,
    outputSchema: EXEC_RESULT,
    effect: "acts",
    call: (args, options, caller) => {
      tools ??= new ExecTools(client, waitLimit(caller));
      return tools[name](args, options);
    },
  }));
}
