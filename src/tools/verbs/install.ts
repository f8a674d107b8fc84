import { EXIT } from "../text/reply.js";
import { defineVerb } from "../verb.js";

export const install = defineVerb({
  name: "install",
  summary: "Give your coding agents termcue's MCP server and skill",
  details:
    "HOST is claude, codex, gemini, cursor, opencode or pi; without one, all that are present. It shows what it would " +
    "write and asks. Run it again to update. It never overwrites what it did not write, or what was changed since.",
  args: {
    hosts: { type: "strings", value: "HOST", help: "The agents to set up" },
    project: { type: "boolean", help: "For this git worktree or directory, and not for the user" },
    remove: { type: "boolean", help: "Remove what was installed, and nothing else" },
    yes: { type: "boolean", help: "Do not ask" },
    dryRun: { type: "boolean", help: "Only show what would be done" },
  },
  positional: ["hosts"],
  examples: ["termcue install", "termcue install codex --project --dry-run", "termcue install --remove --yes"],
  machines: "refuses",
  async run({ hosts = [], project, remove = false, yes, dryRun }) {
    const installer = await import("../../install/command.js");
    const request = { hosts, remove, project: project ? process.cwd() : undefined };
    const { data, text, declined } = await installer.install(request, dryRun ? "dryRun" : yes ? "given" : "ask");
    return { data, text, status: data.error ? EXIT.failure : declined && EXIT.unmet };
  },
});
