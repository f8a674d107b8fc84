import type { Results } from "../../protocol/requests.js";
import type { State } from "../../protocol/viewing.js";
import { count, duration, exited, oneLine, table } from "../text/plain.js";
import { type Context, defineVerb } from "../verb.js";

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
  async run({ all }, context) {
    const terminals = await context.client.call("listStates", { all }, context.options);
    if (terminals.length === 0)
      return { data: terminals, text: all || context.json ? "[no terminals]" : await whereElse(context) };
    const hasDetails = terminals.some(detailsOf);
    const row = (info: (typeof terminals)[number]): string[] => [
      oneLine(info.name),
      info.state === "exited" ? exited(info) : LIVE[info.state],
      duration(Date.now() - info.createdAt),
      ...(all ? [oneLine(info.space)] : []),
      oneLine(info.command, 80),
      ...(hasDetails ? [detailsOf(info)] : []),
    ];
    const head = ["NAME", "STATE", "AGE", ...(all ? ["SPACE"] : []), "COMMAND", ...(hasDetails ? ["NOTES"] : [])];
    return { data: terminals, text: table([head, ...terminals.map(row)]) };
  },
});

function detailsOf({ endedAt, lastExitCode, unreadLines }: Results["listStates"][number]): string {
  return [
    endedAt !== undefined && `ended ${duration(Date.now() - endedAt)} ago`,
    lastExitCode !== undefined && `last exit ${lastExitCode}`,
    unreadLines > 0 && `${count(unreadLines, "line")} unread`,
  ]
    .filter(Boolean)
    .join(", ");
}

async function whereElse({ client, options, phrase }: Context): Promise<string> {
  const [{ space }, others] = await Promise.all([
    client.call("locate", { name: "" }, options),
    client.call("list", { all: true }, options),
  ]);
  const elsewhere = others.length > 0 ? `; ${others.length} elsewhere: ${phrase("ls", undefined, { all: true })}` : "";
  return `[no terminals in ${oneLine(space, 400)}${elsewhere}]`;
}
