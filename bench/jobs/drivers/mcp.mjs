import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN } from "../../harness/place.mjs";

/** Starts `termcue mcp` under the SDK's client. Resolves with a function that calls a tool and gives its text. */
export async function startServer({ stateDir, defer }, { dir, env }, flags = []) {
  const client = new Client({ name: "bench", version: "1" });
  const server = { command: process.execPath, args: [BIN, "mcp", ...flags], cwd: dir };
  await client.connect(new StdioClientTransport({ ...server, env: { ...env, TERMCUE_HOME: stateDir } }));
  defer(() => client.close());
  return async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    assert(!isError, content[0].text);
    return content[0].text;
  };
}
