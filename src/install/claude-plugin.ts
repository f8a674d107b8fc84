// The hook by which Claude Code is woken. As a plugin in the skills folder it is one file of termcue's own, and the
// person's settings, where hooks are a list that they share with other tools, need no edit.
import { join } from "node:path";
import { file } from "./kinds/file.js";
import type { Content } from "./kinds/kind.js";

/** Claude Code ends a hook after this long, and the wake with it. */
const TIMEOUT_SEC = 7 * 24 * 3600;

export function claudePlugin(skillsFolder: string, command: string): Content {
  const hook = {
    type: "command",
    command,
    asyncRewake: true,
    timeout: TIMEOUT_SEC,
    // Without these two, the model and the person are told of a hook's error.
    rewakeMessage: "You asked to be woken by",
    rewakeSummary: "A terminal has a new cue",
  };
  const manifest = {
    name: "termcue-notify",
    description: "Wakes the agent at a terminal's next cue. Written by `termcue install`, and removed by its --remove.",
    hooks: { PreToolUse: [{ matcher: "^mcp__termcue__(run|open|wait)$", hooks: [hook] }] },
  };
  return file(
    join(skillsFolder, manifest.name, ".claude-plugin/plugin.json"),
    `${JSON.stringify(manifest, null, 2)}\n`,
  );
}
