import { NAME, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const press = defineVerb({
  name: "press",
  summary: "Press keys, and wait for the next cue",
  details:
    "A key is one character, or Enter, Tab, Escape, Backspace, Delete, Space, Up, Down, Left, Right, Home, End, " +
    "PageUp, PageDown, Insert or F1 to F12, after any of Ctrl+, Alt+ and Shift+.",
  args: { ...NAME, keys: { type: "strings", required: true, value: "KEY", help: "The keys, in order" }, ...WAITING },
  positional: ["name", "keys"],
  examples: ["termcue press dev Ctrl+C", "termcue press menu Down Down Enter"],
  tool: {
    description: "Press keys in order, such as Down, Enter, Escape, Ctrl+C or q.",
    effect: "acts",
    waits: true,
    offers: { name: "", keys: "" },
  },
  async run(values, context) {
    const params = { terminal: { name: values.name }, input: { keys: values.keys }, ...waitingParams(values, context) };
    return replyResult(await context.client.call("send", params, waitingOptions(values, context)), context);
  },
});
