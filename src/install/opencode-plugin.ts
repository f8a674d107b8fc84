// The plugin by which OpenCode is woken. It runs `termcue hook` as Claude Code would, and starts a turn with its message.
import { join } from "node:path";
import { file } from "./kinds/file.js";
import type { Content } from "./kinds/kind.js";

export function openCodePlugin(folder: string, command: string): Content {
  const text = `// Wakes the agent at a terminal's next cue. Written by \`termcue install\`, and removed by \`termcue install --remove\`.
import { execFile } from "node:child_process";

export const TermcueNotify = async ({ client }) => ({
  "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
    if (!/^termcue_(run|open|wait)$/.test(tool) || args?.notify !== true) return;
    const path = { id: sessionID };
    // \`opencode run\` and a subagent both end with their turn.
    if (process.argv.includes("run") || (await client.session.get({ path })).data?.parentID) return;
    // OpenCode tells a server nothing by which it could find this call's hook.
    args.wakeId = \`\${sessionID} \${callID}\`;
    const wake = async (text) => {
      // Without these the turn would go to the default agent, which may be allowed more than the person's choice.
      const { data } = await client.session.messages({ path });
      const { agent, model } = data.findLast(({ info }) => info.role === "user").info;
      await client.session.promptAsync({ path, body: { agent, model, parts: [{ type: "text", text }] } });
    };
    const hook = execFile("sh", ["-c", ${JSON.stringify(command)}], (error, _output, message) => {
      if (error?.code === 2) wake(message.trim()).catch(() => {});
    });
    hook.stdin.on("error", () => {}).end(JSON.stringify({ tool_use_id: args.wakeId, tool_input: { notify: true } }));
  },
});
`;
  return file(join(folder, "plugins/termcue.js"), text);
}
