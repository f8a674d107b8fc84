import { TermcueError } from "../../protocol/errors.js";
import { shellQuote } from "../../protocol/shell-quote.js";
import { LAUNCHING, launchParams, WAITING, waitingOptions, waitingParams } from "../arguments.js";
import { replyResult } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const run = defineVerb({
  name: "run",
  summary: "Run a command until it ends, asks for input or starts serving",
  details:
    "One string goes to bash; after --, the arguments are literal. The exit status is 124 unless the command finished.",
  args: {
    in: {
      type: "string",
      value: "NAME",
      help: "Run it in this termcue shell, which keeps its directory and variables",
    },
    name: { type: "string", value: "NAME", help: "Name the terminal" },
    pipe: { type: "boolean", help: "Run on a pipe, with no terminal and no input" },
    ...LAUNCHING,
    ...WAITING,
  },
  positional: ["command"],
  examples: [
    "termcue run 'npm init'",
    "termcue run --pipe -- git status --short",
    "termcue run --in sh 'cd src && make'",
  ],
  tool: {
    description:
      "Run a shell command in a real terminal. Returns the moment it exits, asks for input or starts serving, so never sleep. If it still runs, go on by the name in the reply.",
    effect: "acts",
    starts: true,
    waits: true,
    notifies: "",
    requires: ["command"],
    offers: {
      command: "",
      in: "Run it in this open shell",
      name: "",
      maxTokens: "",
    },
  },
  async run(values, context) {
    const { client } = context;
    const options = waitingOptions(values, context);
    const launch = launchParams(values, values.name, values.pipe);
    const command = launch.command ?? launch.argv?.map(shellQuote).join(" ") ?? "";
    const style = { ran: true };
    if (values.in === undefined) {
      const { reply } = await client.call(
        "start",
        { launch, oneShot: true, ...waitingParams(values, context) },
        options,
      );
      return replyResult(reply, context, style);
    }
    const stray = (["name", "pipe", "cwd", "env", "shell", "cols", "rows", "noMask"] as const).find(
      (key) => values[key] !== undefined,
    );
    if (stray)
      throw new TermcueError(
        "invalidRequest",
        `A running shell cannot take ${stray}. Leave it out, or start a new terminal.`,
      );
    const reply = await client.call(
      "run",
      { terminal: { name: values.in }, command, ...waitingParams(values, context) },
      options,
    );
    return replyResult(reply, context, style);
  },
});
