import { resolve } from "node:path";
import type { ScreenView } from "../../protocol/types.js";
import { NAME } from "../arguments.js";
import { lines, oneLine } from "../text/plain.js";
import { rowsOf, screenFacts } from "../text/screen.js";
import { defineVerb, type Result } from "../verb.js";

export const screen = defineVerb({
  name: "screen",
  summary: "Show a terminal's screen",
  args: {
    ...NAME,
    png: { type: "string", value: "FILE", help: "Also save a picture of it" },
    image: { type: "boolean", help: "Also return a picture of it" },
  },
  positional: ["name"],
  examples: ["termcue screen editor", "termcue screen editor --png editor.png"],
  async run({ name, png, image }, { client, options }) {
    const terminal = { name };
    if (png === undefined && !image) return shown(name, await client.call("screen", { terminal }, options));
    const picture = await client.call("picture", { terminal }, options);
    const bytes = await (await import("../../render/png.js")).renderPng(picture);
    const file = png === undefined ? undefined : resolve((options.scope ?? client.scope).cwd, png);
    if (file) await (await import("../../render/save.js")).save(file, { replace: true }, (write) => write(bytes));
    return { ...shown(name, picture.view, file), image: image ? bytes : undefined };
  },
});

function shown(name: string, view: ScreenView, png?: string): Result {
  const facts = [`${view.cols}×${view.rows}`, ...screenFacts(view), ...(png ? [`wrote ${oneLine(png, 400)}`] : [])];
  return { data: { name, ...view, png }, text: lines(rowsOf(view).join("\n"), `[${facts.join("; ")}]`) };
}
