import type { Client } from "../../client/client.js";
import { launchOf } from "../../client/requests.js";
import { TermcueError } from "../../protocol/errors.js";
import { EXIT } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const agent = defineVerb({
  name: "agent",
  summary: "Run an agent under supervision: it reaches only terminals that it makes, and asks before its first task",
  details:
    "In a terminal the agent gets a pane, which you are attached to; otherwise it inherits the standard streams. " +
    "The exit status is the agent's. Answer its requests in `termcue web` or `termcue hub`.",
  args: {
    allow: { type: "boolean", help: "Allow its tasks from the start, for unattended use" },
    argv: { type: "strings", help: "The agent and its literal arguments" },
  },
  positional: [],
  examples: ["termcue agent -- claude", "termcue agent --allow -- codex exec 'fix the tests'"],
  machines: "refuses",
  async run({ allow = false, argv }, { client, phrase }) {
    if (!argv) throw new TermcueError("invalidRequest", "The agent is missing. Write `termcue agent -- COMMAND`.");
    const { Viewer } = await import("../../viewer/viewer.js");
    const viewer = new Viewer(client.target);
    const { isTTY, columns, rows } = process.stdout;
    const atTerminal = isTTY === true && process.stdin.isTTY === true;
    const size = atTerminal && columns > 1 && rows > 1 ? { cols: columns, rows: rows - 1 } : {};
    const made = await viewer.client.call("agent", { launch: launchOf({ argv, ...size }), allow, atTerminal });
    if ("credential" in made) {
      const status = await (await import("../inherit.js")).runInheriting(made.file, argv, made.credential);
      await tidyUp(client, () => viewer.client.call("leave", {}));
      return { data: undefined, text: "", status };
    }

    const terminal = { name: made.terminal.name, id: made.terminal.paneId };
    const { how, last } = await new (await import("../../viewer/attach.js")).Attachment(viewer, terminal, false).run();
    if (how === "left" || how === "lost")
      return { data: undefined, text: `[the agent keeps running: ${phrase("attach", terminal.name)}]` };
    // Its last screen takes the place of its pane.
    if (how === "exited") await tidyUp(client, () => viewer.client.call("kill", { terminal }));
    const status = last?.terminal.exitCode ?? EXIT.failure;
    return {
      data: undefined,
      text: how === "exited" ? (last?.rows.join("\n").trimEnd() ?? "") : "[the agent's pane was closed]",
      status,
    };
  },
});

/** It must neither start a termcue that has stopped, nor take the place of the agent's exit status by failing. */
function tidyUp(client: Client, call: () => Promise<unknown>): Promise<unknown> {
  return client
    .isRunning()
    .then((running) => running && call())
    .catch(() => {});
}
