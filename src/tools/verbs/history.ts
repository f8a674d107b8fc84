import type { CommandInfo } from "../../protocol/types.js";
import { NAME } from "../arguments.js";
import { duration, oneLine, table } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const history = defineVerb({
  name: "history",
  summary: "List the commands of a termcue shell, with their status",
  details: "Oldest first. `termcue read NAME --command N` shows the output of one.",
  args: NAME,
  positional: ["name"],
  examples: ["termcue history sh", "termcue history sh --json"],
  async run({ name }, { client, options }) {
    const commands = await client.call("history", { terminal: { name } }, options);
    const head = ["N", "STATUS", "TOOK", "BY", "DIRECTORY", "COMMAND"];
    return { data: commands, text: commands.length > 0 ? table([head, ...commands.map(rowOf)]) : "[no commands]" };
  },
});

export function statusText({ endedAt, exitCode, signal }: CommandInfo): string {
  if (endedAt === null) return "running";
  return signal ?? (exitCode === null ? "status unknown" : `exit ${exitCode}`);
}

function rowOf(info: CommandInfo): string[] {
  return [
    String(info.number),
    statusText(info),
    duration(Math.max(0, (info.endedAt ?? Date.now()) - info.startedAt)),
    info.byPerson ? "a person" : oneLine(info.owner, 30),
    oneLine(info.cwd, 60),
    oneLine(info.command, 80),
  ];
}
