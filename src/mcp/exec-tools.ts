import type { Client } from "../client/client.js";
import { EXEC_RESULT } from "../tools/exec/schemas.js";
import { ExecTools } from "../tools/exec/tools.js";
import { MAX_WAIT_MS, type Tool } from "./tool.js";

export function execTools(client: Client): Tool[] {
  const tools = new ExecTools(client, MAX_WAIT_MS);
  return (["exec_command", "write_stdin"] as const).map((name) => ({
    name,
    description: tools.definitions[name].description,
    inputSchema: tools.definitions[name].schema,
    outputSchema: EXEC_RESULT,
    effect: "acts",
    call: (args, options) => tools[name](args, options),
  }));
}
