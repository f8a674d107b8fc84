import { TermcueError } from "../../protocol/errors.js";
import { asksForSomething, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { allEndedResult, noCueResult } from "../text/many.js";
import { oneLine } from "../text/plain.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const wait = defineVerb({
  name: "wait",
  summary: "Wait for the next cue, or for a condition, in one terminal or several",
  details:
    "A new prompt or an exit also ends a wait for a condition, and the exit status is then not 0. " +
    "With several names, or none for all of yours, it gives the first new cue and takes nothing from the others.",
  args: {
    names: { type: "strings", value: "NAME", help: "The terminals' names" },
    name: { type: "string", help: "The terminal's name", toolOnly: true },
    all: { type: "boolean", help: "Wait for every one to end, and exit with the first failure" },
    ...WAITING,
  },
  positional: ["names"],
  examples: [
    "termcue wait build --timeout 10m",
    "termcue wait dev --port 3000",
    "termcue wait lint test",
    "termcue wait --all",
  ],
  tool: {
    description:
      "Wait for an exit, prompt, port or watcher's next round, or for one condition. With names, or none for all yours: the first.",
    effect: "looks",
    waits: true,
    notifies: "Return now, wake me later",
    offers: {
      name: "",
      names: "",
      all: "Until all end",
      until: "Text in new output",
      idle: "Silence this long",
      settled: "New output, then idle",
      gone: "Text leaves the screen",
      timeout: "ms, or 5s, 2m; default 30s",
    },
  },
  async run(values, context) {
    const { client } = context;
    const given = [...(values.name === undefined ? [] : [values.name]), ...(values.names ?? [])];
    const names = given.length > 0 ? given : undefined;
    const [params, options] = [waitingParams(values, context), waitingOptions(values, context)];
    if (values.all) {
      if (asksForSomething({ ...params.condition, exit: undefined }))
        throw new TermcueError("invalidRequest", "A wait for all to end takes no other condition. Leave one out.");
      return allEndedResult(await client.call("waitAll", { names }, options), context);
    }
    if (given.length === 1)
      return replyResult(
        await client.call("wait", { terminal: { name: given[0] as string }, ...params }, options),
        context,
      );
    const reply = await client.call("waitAny", { names, ...params }, options);
    if (reply.name === undefined) return noCueResult(reply);
    const result = replyResult(reply, context);
    // The last line is termcue's own, and begins with the cue.
    const at = result.text.lastIndexOf("\n") + 2;
    return { ...result, text: `${result.text.slice(0, at)}${oneLine(reply.name)}: ${result.text.slice(at)}` };
  },
});
