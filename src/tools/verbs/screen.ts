import { NAME } from "../arguments.js";
import { lines } from "../text/plain.js";
import { rowsOf, screenFacts } from "../text/screen.js";
import { defineVerb } from "../verb.js";

export const screen = defineVerb({
  name: "screen",
  summary: "Show a terminal's screen",
  args: { ...NAME },
  positional: ["name"],
  examples: ["termcue screen editor"],
  async run({ name }, { client, options }) {
    const view = await client.call("screen", { terminal: { name } }, options);
    const facts = [`${view.cols}×${view.rows}`, ...screenFacts(view)].join("; ");
    return { data: { name, ...view }, text: lines(rowsOf(view).join("\n"), `[${facts}]`) };
  },
});
