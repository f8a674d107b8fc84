import { VERSION } from "../../protocol/version.js";
import { oneLine, table } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const status = defineVerb({
  name: "status",
  summary: "Show whether termcue is running, without starting it",
  args: {},
  positional: [],
  examples: ["termcue status --json"],
  async run(_values, { client, options }) {
    if (!(await client.isRunning())) {
      const data = { version: VERSION, keeperPid: null, enginePid: null, stateDir: client.stateDir, running: 0 };
      return { data, text: "[termcue is not running; the next call starts it]" };
    }
    const data = await client.call("status", {}, options);
    const text = table([
      ["keeper", `pid ${data.keeperPid}, version ${data.keeperVersion}`],
      ["engine", `pid ${data.enginePid}, version ${data.version}`],
      ["terminals", `${data.running} running, ${data.ended} ended`],
      ["cues", `${data.tier} tier`],
      ["state", oneLine(data.stateDir, 400)],
    ]);
    return { data, text };
  },
});
