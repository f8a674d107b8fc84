import { TermcueError } from "../../protocol/errors.js";
import {
  asksForSomething,
  LAUNCHING,
  launchParams,
  NAME,
  WAITING,
  waitingOptions,
  waitingParams,
} from "../arguments.js";
import { oneLine } from "../text/plain.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const open = defineVerb({
  name: "open",
  summary: "Start a named terminal that lasts, and wait for its first cue",
  details: "Without a command it is a termcue shell. If the name is running already, you get that terminal.",
  args: {
    ...NAME,
    noWait: { type: "boolean", help: "Return at once, and leave its first cue for a later wait" },
    ...LAUNCHING,
    ...WAITING,
  },
  positional: ["name", "command"],
  examples: [
    "termcue open py python3",
    "termcue open dev 'npm run dev'",
    "termcue open sh",
    "termcue open --no-wait test 'npm test'",
  ],
  tool: {
    description:
      "Start a named terminal that outlasts this session (server, REPL, editor); with no command, a shell for run's `in`. Returns as run does.",
    effect: "acts",
    starts: true,
    waits: true,
    notifies: "",
    offers: { name: "", command: "", noWait: "" },
  },
  async run(values, context) {
    const params = { launch: launchParams(values, values.name), oneShot: false, ...waitingParams(values, context) };
    if (values.noWait) {
      if (asksForSomething(params.condition))
        throw new TermcueError(
          "invalidRequest",
          "A call that does not wait takes no condition. Give that to a later wait.",
        );
      const data = await context.client.call("open", { launch: params.launch }, context.options);
      const state = data.existing ? `was already running ${oneLine(data.command, 80)}` : "started";
      return { data, text: `[${oneLine(data.name)} ${state}. Next: ${context.phrase("wait", data.name)}]` };
    }
    const { reply, existing } = await context.client.call("start", params, waitingOptions(values, context));
    const remark = existing?.differs
      ? `your command was not started, since this terminal already runs a different one: ${oneLine(existing.command, 80)}`
      : existing && "it was already running";
    return { ...replyResult(reply, context, { remark, opened: true }), data: { ...reply, existing } };
  },
});
