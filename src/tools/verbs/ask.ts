import { askPerson } from "../../client/ask.js";
import { MAX_TOKENS, NAME, WAITING, waitingOptions } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const ask = defineVerb({
  name: "ask",
  summary: "Hand a terminal to the person, and wait for the next cue after they hand it back",
  details: "With nobody watching it returns at once, with the attach line to pass on; then wait.",
  args: {
    ...NAME,
    message: { type: "string", help: "What the person should do" },
    timeout: WAITING.timeout,
    ...MAX_TOKENS,
  },
  positional: ["name", "message"],
  examples: ["termcue ask deploy 'Please type your sudo password'"],
  tool: {
    description: "Hand a terminal to the user, for a password or a decision. Returns after they hand it back.",
    effect: "acts",
    offers: { name: "", message: "" },
  },
  async run(values, context) {
    const params = {
      terminal: { name: values.name },
      message: values.message,
      maxTokens: values.maxTokens,
      digest: context.json ? undefined : ("auto" as const),
    };
    return replyResult(await askPerson(context.client, params, waitingOptions(values, context)), context);
  },
});
