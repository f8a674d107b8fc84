import { TermcueError } from "../../protocol/errors.js";
import { examine } from "../examine.js";
import { defineVerb } from "../verb.js";

export const bridge = defineVerb({
  name: "bridge",
  summary: "Serve a caller on another machine over the standard streams; --via runs it for you",
  args: {},
  positional: [],
  examples: ["termcue bridge   is what `termcue ls --via 'ssh box'` runs on box"],
  machines: "own",
  async run(_values, { client }) {
    if (process.stdin.isTTY) {
      const remedy = "Use it through --via, with a command that makes no terminal: leave out -t.";
      throw new TermcueError("invalidRequest", `The bridge cannot run in a terminal. ${remedy}`);
    }
    new (await import("../../client/remote/bridge.js")).Bridge(client, () => examine(client));
    return { data: undefined, text: "" };
  },
});
