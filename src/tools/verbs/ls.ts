import type { State } from "../../protocol/viewing.js";
import { duration, exited, oneLine, table } from "../text/plain.js";
import { defineVerb } from "../verb.js";

const LIVE: Record<Exclude<State, "exited">, string> = {
  running: "running",
  input: "waiting",
  secret: "password",
  ready: "ready",
  asked: "person",
  person: "person",
};

export const ls = defineVerb({
  name: "ls",
  summary: "List the terminals of this git worktree or directory",
  details:
    "The state is running, waiting (for input), password (waiting for one), ready (a termcue shell at its prompt), " +
    "person (handed to one, or taken over) or exited.",
  args: { all: { type: "boolean", help: "List those of every space" } },
  positional: [],
  examples: ["termcue ls", "termcue ls --all --json"],
  tool: {
    description: "List this worktree's terminals. Names are per worktree: every tool takes cwd to pick one.",
    effect: "looks",
    offers: { all: "" },
  },
  async run({ all }, { client, options }) {
    const terminals = await client.call("listStates", { all }, options);
    const row = (info: (typeof terminals)[number]): string[] => [
      ...[
        oneLine(info.name),
        info.state === "exited" ? exited(info) : LIVE[info.state],
        duration(Date.now() - info.createdAt),
      ],
      ...(all ? [oneLine(info.space)] : []),
      oneLine(info.command, 80),
    ];
    const head = ["NAME", "STATE", "AGE", ...(all ? ["SPACE"] : []), "COMMAND"];
    return { data: terminals, text: terminals.length > 0 ? table([head, ...terminals.map(row)]) : "[no terminals]" };
  },
});
