import { TermcueError } from "../../protocol/errors.js";
import type { Killed } from "../../protocol/types.js";
import { oneLine } from "../text/plain.js";
import { processList } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const kill = defineVerb({
  name: "kill",
  summary: "End a terminal and all of its processes; its logs stay",
  args: {
    name: { type: "string", help: "The terminal's name" },
    all: { type: "boolean", help: "Kill every terminal of this space" },
  },
  positional: ["name"],
  examples: ["termcue kill dev", "termcue kill --all"],
  tool: {
    description: "End a terminal and all its processes.",
    effect: "ends",
    requires: ["name"],
    offers: { name: "" },
  },
  async run({ name, all = false }, { client, options }) {
    if (all === (name !== undefined))
      throw new TermcueError("invalidRequest", "Name one terminal to kill, or ask for all.");
    const data =
      name === undefined
        ? await client.call("killAll", {}, options)
        : await client.call("kill", { terminal: { name } }, options);
    return { data, text: [data].flat().map(describe).join("\n") || "[no terminals]" };
  },
});

function describe({ name, detached }: Killed): string {
  return `[killed ${oneLine(name)}${detached.length > 0 ? `, and what it had detached: ${processList(detached)}` : ""}]`;
}
