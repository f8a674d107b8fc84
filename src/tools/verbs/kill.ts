import { quote, TermcueError } from "../../protocol/errors.js";
import type { Killed } from "../../protocol/types.js";
import { lines, oneLine } from "../text/plain.js";
import { processList } from "../text/reply.js";
import { type Context, defineVerb } from "../verb.js";

export const kill = defineVerb({
  name: "kill",
  summary: "End terminals and all of their processes; their logs stay",
  details: "If one cannot be killed, the others still are. With several names or --all, --json gives a list.",
  args: {
    names: { type: "strings", value: "NAME", help: "The terminals' names" },
    name: { type: "string", help: "The terminal's name", toolOnly: true },
    all: { type: "boolean", help: "Kill every terminal of this space" },
  },
  positional: ["names"],
  examples: ["termcue kill dev", "termcue kill api db", "termcue kill --all"],
  tool: {
    description: "End a terminal and all its processes.",
    effect: "ends",
    requires: ["name"],
    offers: { name: "" },
  },
  async run({ name, names = name === undefined ? [] : [name], all = false }, context) {
    if (all === names.length > 0)
      throw new TermcueError("invalidRequest", "Either name the terminals to kill, or ask for all.");
    const killed = all ? await context.client.call("killAll", {}, context.options) : await killEach(names, context);
    return { data: names.length === 1 ? killed[0] : killed, text: killed.map(describe).join("\n") || "[no terminals]" };
  },
});

/** All at once, since a program that ignores the first signal takes a while. */
async function killEach(names: string[], { client, options }: Context): Promise<Killed[]> {
  const kills = [...new Set(names)].map((name) => client.call("kill", { terminal: { name } }, options));
  const results = await Promise.allSettled(kills);
  const killed = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  const errors = results.flatMap((result) => (result.status === "rejected" ? TermcueError.from(result.reason) : []));
  const [first] = errors;
  if (!first) return killed;
  if (kills.length === 1) throw first;
  const others = killed.length > 0 && `The others were killed: ${killed.map(({ name }) => quote(name)).join(", ")}.`;
  throw new TermcueError(first.code, lines(...new Set(errors.map(({ message }) => message)), others));
}

function describe({ name, detached, warning }: Killed): string {
  const others = detached.length > 0 ? `, and what it had detached: ${processList(detached)}` : "";
  return `[killed ${oneLine(name)}${others}${warning ? `; but ${warning}` : ""}]`;
}
