import { NAME, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const wait = defineVerb({
  name: "wait",
  summary: "Wait for the next cue, or for a condition",
  details: "A new prompt or an exit also ends a wait for a condition, and the exit status is then not 0.",
  args: { ...NAME, ...WAITING },
  positional: ["name"],
  examples: [
    "termcue wait build --timeout 600000",
    "termcue wait dev --port 3000",
    "termcue wait dev --until Compiled",
  ],
  tool: {
    description:
      "Wait for the next exit, prompt or new port, or for one condition. Gives the output since the last reply.",
    effect: "looks",
    offers: { name: "", until: "", regex: "", port: "", timeout: "ms, at most 50000" },
  },
  async run(values, context) {
    const params = { terminal: { name: values.name }, ...waitingParams(values, context) };
    const reply = await context.client.call("wait", params, waitingOptions(values, context));
    return replyResult(reply, context);
  },
});
