import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { BIN, test as base } from "./fixture.js";

/** `host(args)` starts `termcue mcp` under the SDK's own client, which reports anything on stdout that is not protocol. */
export const mcpFixtures = {
  host: async ({ place }, use) => {
    const clients = [];
    const faults = [];
    await use(async (args = [], { cwd = place.dir, env, bin = BIN } = {}) => {
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [bin, "mcp", ...args],
        cwd,
        env: { ...process.env, ...env },
      });
      const client = new Client({ name: "test", version: "1" });
      client.onerror = (error) => faults.push(error.message);
      await client.connect(transport);
      clients.push(client);
      // Listing makes the client check structured results against their schemas.
      const { tools } = await client.listTools();
      const call = async (name, args, options) => {
        const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 110_000, ...options });
        return { ...result, ...result.structuredContent, text: result.content[0].text };
      };
      return { client, tools, call, pid: transport.pid, text: async (...all) => (await call(...all)).text };
    });
    for (const client of clients) await client.close();
    expect(faults).toEqual([]);
  },
};

export const test = base.extend(mcpFixtures);
