import { count } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const stop = defineVerb({
  name: "stop",
  summary: "End termcue's own processes, unless programs still run",
  details: "They also end by themselves after a minute with nothing to do.",
  args: { force: { type: "boolean", help: "End the running programs too, in every space" } },
  positional: [],
  examples: ["termcue stop", "termcue stop --force"],
  async run({ force = false }, { client }) {
    const ended = await client.stop(force);
    const text =
      ended === undefined
        ? "[termcue was not running]"
        : `[stopped${ended > 0 ? `, ending ${count(ended, "terminal")}` : ""}]`;
    return { data: { stopped: ended !== undefined, ended: ended ?? 0 }, text };
  },
});
