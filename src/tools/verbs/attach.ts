import { TermcueError } from "../../protocol/errors.js";
import type { Ending } from "../../viewer/attach.js";
import { NAME } from "../arguments.js";
import { exited, lines, oneLine } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const attach = defineVerb({
  name: "attach",
  summary: "Show a terminal live, for a person; typing takes control, and Ctrl+] hands it back and leaves",
  details: "A name that is not in this space is found in another, if only one has it.",
  args: {
    ...NAME,
    watch: { type: "boolean", help: "Only look: send no keys, and leave its size alone" },
    split: { type: "boolean", help: "Inside tmux, open it in a pane beside this one" },
  },
  positional: ["name"],
  examples: ["termcue attach dev", "termcue attach dev --watch --split"],
  async run({ name, watch = false, split }, { client }) {
    const { Viewer } = await import("../../viewer/viewer.js");
    if (!split) (await import("../../viewer/borrow.js")).requireTerminal("attach");
    const viewer = new Viewer(client.target);
    const { spaces } = await viewer.client.call("locate", { name });
    const scope = { ...client.scope, space: client.scope.space ?? (spaces.length === 1 ? spaces[0] : undefined) };
    const info = await viewer.client.call("info", { terminal: { name } }, { scope });
    if (split) {
      const args = [
        "attach",
        `--space=${info.space}`,
        `--via=${client.via ?? ""}`,
        ...(watch ? ["--watch"] : []),
        name,
      ];
      (await import("../../viewer/split.js")).openBeside(client.target.stateDir, args);
      return { data: info, text: `[${oneLine(name)} is showing in a pane beside this one]` };
    }
    if (process.env.TERMCUE_TERMINAL === info.paneId) {
      throw new TermcueError("invalidRequest", "A terminal cannot show itself. Attach from another one.");
    }
    const terminal = { name: info.name, id: info.paneId };
    const ending = await new (await import("../../viewer/attach.js")).Attachment(viewer, terminal, watch).run();
    return { data: { name, ended: ending.how }, text: farewell(oneLine(name), ending, watch) };
  },
});

function farewell(name: string, { how, last }: Ending, watch: boolean): string {
  if (how === "removed") return `[${name} was killed]`;
  if (how === "left") return `[left ${name}${watch || last?.terminal.personal ? "" : "; the agent has control"}]`;
  if (how === "lost") return `[left ${name} without handing back; if you had control, attach again and press Ctrl+]]`;
  return lines(last?.rows.join("\n").trimEnd(), `[${name} ${exited(last?.terminal)}]`);
}
