import { resolve } from "node:path";
import { TermcueError } from "../../protocol/errors.js";
import type { ScreenView } from "../../protocol/types.js";
import { NAME } from "../arguments.js";
import type { SeenScreens } from "../text/changes.js";
import { lines, maskedFact, note, oneLine } from "../text/plain.js";
import { rowsOf, screenFacts } from "../text/screen.js";
import { defineVerb, type Result } from "../verb.js";

/** 5 MB as base64. A larger image may be refused by the model, which then fails the whole conversation turn. */
const IMAGE_BYTES = 3_750_000;

export const screen = defineVerb({
  name: "screen",
  summary: "Show a terminal's screen",
  args: {
    ...NAME,
    png: { type: "string", value: "FILE", help: "Also save a picture of it" },
    image: { type: "boolean", help: "Also return a picture of it", toolOnly: true },
  },
  positional: ["name"],
  examples: ["termcue screen editor", "termcue screen editor --png editor.png"],
  tool: {
    description: "Show a terminal's whole screen.",
    effect: "looks",
    offers: { name: "", image: "Also as a picture, for colours and layout" },
  },
  async run({ name, png, image }, { client, options, seen }) {
    const terminal = { name };
    if (png === undefined && !image) return shown(name, await client.call("screen", { terminal }, options), seen);
    const picture = await client.call("picture", { terminal }, options);
    const bytes = await (await import("../../render/png.js")).renderPng(picture);
    if (image && bytes.length > IMAGE_BYTES) {
      const remedy = "Make the terminal smaller, or read its screen as text.";
      throw new TermcueError("resourceLimit", `The picture is too large to return. ${remedy}`);
    }
    const file = png === undefined ? undefined : resolve(client.localDirectory(options.scope), png);
    if (file) await (await import("../../render/save.js")).save(file, { replace: true }, (write) => write(bytes));
    return { ...shown(name, picture.view, seen, file), image: image ? bytes : undefined };
  },
});

function shown(name: string, view: ScreenView, seen?: SeenScreens, png?: string): Result {
  seen?.swap(view.log, rowsOf(view));
  const facts = [
    `${view.cols}×${view.rows}`,
    ...screenFacts(view),
    maskedFact(view.masked),
    png && `wrote ${oneLine(png, 400)}`,
  ];
  return { data: { name, ...view, png }, text: lines(rowsOf(view).join("\n"), note(...facts)) };
}
