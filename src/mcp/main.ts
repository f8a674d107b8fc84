// The MCP server, on the standard streams.
import { type CallToolResult, type Tool as ListedTool, Server, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type CallOptions, Client } from "../client/client.js";
import { quote, TermcueError } from "../protocol/errors.js";
import { VERSION } from "../protocol/version.js";
import { oneLine } from "../tools/text/plain.js";
import { callerOf } from "./caller.js";
import { execTools } from "./exec-tools.js";
import type { Tool } from "./tool.js";
import { CancelAwareTransport } from "./transport.js";
import { verbTools } from "./verb-tools.js";
import { CODEX_CAPABILITIES } from "./wake/codex.js";
import { Wakes } from "./wake/wakes.js";

/** A silent command gets a notification this often, which tells a host that the call is alive. */
const HEARTBEAT_MS = 5000;

const ANNOTATIONS = {
  looks: { readOnlyHint: true, openWorldHint: false },
  ends: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  acts: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

/** Serves until the host goes away. The end of this process is what ends its commands that have no name. */
export function serve(set: "default" | "exec", via?: string): void {
  // An owner of its own, so that two agents never take each other's output or session ids.
  const client = new Client({ owner: `mcp-${process.pid}-${Date.now().toString(36)}`, durable: true, tied: true, via });
  const wakes = new Wakes(client);
  // A wake's call would keep this process alive.
  for (const event of ["end", "close"]) process.stdin.once(event, () => wakes.close());
  const tools = set === "exec" ? execTools(client) : verbTools(client, wakes);
  const transport = new CancelAwareTransport();
  serveStdio(() => serverFor(tools, transport), {
    transport,
    onerror: (error) => console.error(`termcue: ${error.message}`),
  });
}

function serverFor(tools: Tool[], transport: CancelAwareTransport): Server {
  const server = new Server(
    { name: "termcue", version: VERSION },
    { capabilities: { tools: {}, experimental: CODEX_CAPABILITIES } },
  );
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(
      ({ call: _, effect, ...listed }) => ({ ...listed, annotations: ANNOTATIONS[effect] }) as ListedTool,
    ),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context): Promise<CallToolResult> => {
    try {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) {
        const known = tools.map(({ name }) => name).join(", ");
        throw new TermcueError("invalidRequest", `There is no tool ${quote(params.name)}. Use one of ${known}.`);
      }
      const { wakeId, ...args } = params.arguments ?? {};
      const caller = callerOf(server, context, wakeId);
      // OpenCode cancels every call after it has taken the answer, so its late cancels must give nothing back.
      const defer: CallOptions["defer"] = (delivery) =>
        caller.host === "opencode" ? delivery.confirm() : transport.hold(context.mcpReq.id, delivery);
      const { text, image, data } = await withProgress(context, (options) =>
        tool.call(args, { ...options, defer }, caller),
      );
      const picture = image ? [{ type: "image" as const, mimeType: "image/png", data: image.toString("base64") }] : [];
      return { content: [{ type: "text", text }, ...picture], ...(tool.outputSchema && { structuredContent: data }) };
    } catch (thrown) {
      const { message, code } = TermcueError.from(thrown);
      return { content: [{ type: "text", text: `${message} [${code}]` }], isError: true };
    }
  });
  return server;
}

async function withProgress<T>({ mcpReq }: ServerContext, work: (options: CallOptions) => Promise<T>): Promise<T> {
  const { signal, _meta: { progressToken } = {} } = mcpReq;
  if (progressToken === undefined) return work({ signal });
  let [progress, message] = [0, "waiting"];
  const report = (): void => {
    const params = { progressToken, progress: ++progress, message };
    // The call's own answer will meet the same fault.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const timer = setInterval(report, HEARTBEAT_MS);
  const onPartial: CallOptions["onPartial"] = ({ output }) => {
    message = oneLine(output.trimEnd().split("\n").at(-1) ?? "") || message;
    report();
  };
  return work({ signal, onPartial }).finally(() => clearInterval(timer));
}
