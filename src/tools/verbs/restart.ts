import { launchOf } from "../../client/requests.js";
import { NAME, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const restart = defineVerb({
  name: "restart",
  summary: "End a terminal's program if it runs, and start the same command again",
  details:
    "It keeps its options, gets your environment, and returns as open does. `read --previous` gives the run before.",
  args: { ...NAME, ...WAITING },
  positional: ["name"],
  examples: ["termcue restart dev"],
  tool: {
    description: "End a terminal's program and start the same command again.",
    effect: "acts",
    waits: true,
    offers: { name: "" },
  },
  async run(values, context) {
    const params = { terminal: { name: values.name }, launch: launchOf({}), ...waitingParams(values, context) };
    return replyResult(await context.client.call("restart", params, waitingOptions(values, context)), context, {
      opened: true,
    });
  },
});
