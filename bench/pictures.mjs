import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beside, commandLine, each } from "./harness/baseline.mjs";
import { megabytes, writeBuildLog } from "./harness/build-log.mjs";
import { alternate, MB } from "./harness/figures.mjs";
import { assertSameText, throughTerminal } from "./harness/same-text.mjs";

const ROUNDS = 7;

/** A picture of a full screen, and casts of a small and a large output. */
export async function pictures(place, scaled) {
  const terminals = await place.connect();
  const { cli, bareNode } = commandLine(place);
  const { text, lastLine, print } = writeBuildLog(place, scaled(20 * MB));
  await terminals.run(print(), { name: "large" });
  await terminals.run("tail -n 1 output", { name: "small" });
  const large = await terminals.get("large");
  const ms = await alternate(ROUNDS, {
    node: bareNode,
    png: each(1, () => cli("screen", "large", "--png", "large.png")),
    library: each(1, () => large.png()),
    small: each(1, () => cli("export", "small", "small.cast")),
    large: each(1, () => cli("export", "large", "large.cast")),
  });

  const png = readFileSync(join(place.dir, "large.png"));
  assert(png.equals(await large.png()) && png.toString("latin1", 1, 4) === "PNG");
  for (const [name, output] of Object.entries({ small: `${lastLine}\n`, large: text })) {
    const events = readFileSync(join(place.dir, `${name}.cast`), "utf8")
      .trimEnd()
      .split("\n")
      .slice(1);
    assertSameText(events.map((event) => JSON.parse(event)[2]).join(""), throughTerminal(output), "A cast");
  }
  const row = (what, side) => beside(what, ms[side], "`node -e 0`", ms.node);
  return [
    row("`screen --png` of a full screen", "png"),
    beside("The same picture through the library", ms.library, "the CLI", ms.png),
    row("`export` of one line", "small"),
    row(`\`export\` of ${megabytes(text.length)}`, "large"),
  ];
}
