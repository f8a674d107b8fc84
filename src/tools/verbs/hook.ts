import { TermcueError } from "../../protocol/errors.js";
import { defineVerb } from "../verb.js";

/** Claude Code wakes the agent with what a hook that exits so has written to standard error. */
const WAKE_STATUS = 2;

export const hook = defineVerb({
  name: "hook",
  summary: "Wake an idle agent after a call with notify; the plugin from install runs it for you",
  args: {},
  positional: [],
  examples: ["termcue hook   reads a PreToolUse event on standard input"],
  machines: "own",
  async run() {
    const { hook_event_name: claudeEvent, tool_use_id: callId, tool_input: input } = await readEvent();
    // Without a person's session, Claude Code holds the call back until its hook has ended.
    const isInteractive = claudeEvent === undefined || process.env.CLAUDE_CODE_ENTRYPOINT === "cli";
    const isWanted = input?.notify === true && typeof callId === "string" && isInteractive;
    const message = isWanted ? await (await import("../wake-hook.js")).awaitWake(callId) : "";
    return { data: undefined, text: "", complaint: message, status: message ? WAKE_STATUS : 0 };
  },
});

async function readEvent(): Promise<{
  hook_event_name?: unknown;
  tool_use_id?: unknown;
  tool_input?: { notify?: unknown };
}> {
  const { json } = process.getBuiltinModule("node:stream/consumers");
  const event = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  if (typeof event === "object" && event !== null) return event;
  throw new TermcueError("invalidRequest", "This takes a host's event as JSON. To wait yourself, use `termcue wait`.");
}
