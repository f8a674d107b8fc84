// The one place that knows every front end. The others are bundles of their own, loaded only when asked for.
import { withCompletion } from "./cli/completion.js";
import { main } from "./cli/main.js";
import { TermcueError } from "./protocol/errors.js";
import { VERBS } from "./tools/table.js";
import { defineVerb } from "./tools/verb.js";

const mcp = defineVerb({
  name: "mcp",
  summary: "Serve termcue to an agent over MCP, on the standard streams",
  details: "When the host goes away, commands without a name end and named terminals stay.",
  args: { tools: { type: "string", value: "SET", help: "exec offers exec_command and write_stdin instead" } },
  positional: [],
  examples: ["termcue mcp", "termcue mcp --tools exec"],
  async run({ tools = "default" }, { client }) {
    if (tools !== "default" && tools !== "exec") {
      throw new TermcueError("invalidRequest", "There is no such set of tools. Use --tools exec, or leave it out.");
    }
    (await import("./mcp/main.js")).serve(tools, client.via);
    return { data: undefined, text: "" };
  },
});

const hub = defineVerb({
  name: "hub",
  summary: "Show every terminal of every space, for a person: watch, type, interrupt, terminate",
  details: "Typing in a terminal takes control of it, and Ctrl+] hands it back. The last row shows the keys.",
  args: {},
  positional: [],
  examples: ["termcue hub", "termcue hub --via '' --via 'ssh one' --via 'ssh two'"],
  machines: "several",
  async run(_values, { client, vias }) {
    (await import("./viewer/borrow.js")).requireTerminal("hub");
    if (!vias) await client.ready();
    await (await import("./hub/main.js")).runHub(client, vias);
    return { data: undefined, text: "" };
  },
});

const web = defineVerb({
  name: "web",
  summary: "Open the workspace in a browser, for a person: terminals in tabs and splits, and agents' permissions",
  details: "It serves this machine alone, until it is interrupted. Whoever has its link can act as you.",
  args: {
    port: { type: "integer", value: "N", help: "Listen on this port, and not on any free one" },
    noOpen: { type: "boolean", help: "Only print the link" },
  },
  positional: [],
  examples: ["termcue web", "termcue web --port 7420 --no-open"],
  machines: "refuses",
  async run({ port = 0, noOpen }, { client }) {
    const url = await (await import("./web/main.js")).serve(client, port, !noOpen);
    return {
      data: { url },
      text: `${url}\n[the workspace is at this link, which is yours alone; Ctrl+C stops serving it]`,
    };
  },
});

void main(withCompletion([...VERBS, hub, web, mcp]), process.argv.slice(2));
