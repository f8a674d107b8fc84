import { NAME, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const send = defineVerb({
  name: "send",
  summary: "Type text and Enter, and wait for the next cue",
  details:
    "Several lines go as one paste, if the program takes pastes, so send an editor's commands apart from its text. " +
    'TEXT "-" reads standard input. Put -- before a text that starts with a dash.',
  args: {
    ...NAME,
    text: { type: "string", required: true, help: "What to type", fromInput: true },
    noEnter: { type: "boolean", help: "Leave out the Enter" },
    ...WAITING,
  },
  positional: ["name", "text"],
  examples: ["termcue send py '6*7'", "termcue send py - < script.py", "termcue send editor --no-enter ihello"],
  tool: {
    description: "Type text and Enter. Returns when the program is ready again. Passwords are the user's to type.",
    effect: "acts",
    waits: true,
    offers: { name: "", text: "", noEnter: "" },
  },
  async run(values, context) {
    const input = { text: values.text, enter: !values.noEnter };
    const params = { terminal: { name: values.name }, input, ...waitingParams(values, context) };
    return replyResult(await context.client.call("send", params, waitingOptions(values, context)), context);
  },
});
