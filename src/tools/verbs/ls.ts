import type { TerminalInfo } from "../../protocol/types.js";
import { duration, oneLine, table } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const ls = defineVerb({
  name: "ls",
  summary: "List the terminals of this git worktree or directory",
  args: { all: { type: "boolean", help: "List those of every space" } },
  positional: [],
  examples: ["termcue ls", "termcue ls --all --json"],
  tool: {
    description: "List this worktree's terminals. Names are per worktree: every tool takes cwd to pick one.",
    effect: "looks",
    offers: { all: "" },
  },
  async run({ all }, { client, options }) {
    const terminals = await client.call("list", { all }, options);
    const row = (info: TerminalInfo): string[] => [
      ...[oneLine(info.name), stateOf(info), duration(Date.now() - info.createdAt)],
      ...(all ? [oneLine(info.space)] : []),
      oneLine(info.command, 80),
    ];
    const head = ["NAME", "STATE", "AGE", ...(all ? ["SPACE"] : []), "COMMAND"];
    return { data: terminals, text: terminals.length > 0 ? table([head, ...terminals.map(row)]) : "[no terminals]" };
  },
});

function stateOf({ status, exitCode, signal }: TerminalInfo): string {
  return status === "running" ? status : `exited (${signal ?? exitCode ?? "status unknown"})`;
}
