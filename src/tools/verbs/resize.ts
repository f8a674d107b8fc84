import { NAME } from "../arguments.js";
import { oneLine } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const resize = defineVerb({
  name: "resize",
  summary: "Change a terminal's size",
  args: {
    ...NAME,
    cols: { type: "integer", required: true, help: "The width" },
    rows: { type: "integer", required: true, help: "The height" },
  },
  positional: ["name", "cols", "rows"],
  examples: ["termcue resize editor 80 24"],
  async run({ name, cols, rows }, { client, options }) {
    const data = await client.call("resize", { terminal: { name }, cols, rows }, options);
    return { data, text: `[${oneLine(name)} is now ${data.cols}×${data.rows}]` };
  },
});
