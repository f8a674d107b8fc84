import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generate, OUTPUTS } from "../outputs.mjs";
import { MB } from "./figures.mjs";

export const megabytes = (bytes) => `${Number((bytes / MB).toPrecision(3))} MB`;

/** Writes a build log as the file `output`. `print(times)` is a command that prints it so often. */
export function writeBuildLog({ dir }, bytes) {
  const text = generate(OUTPUTS["build-log"], bytes);
  writeFileSync(join(dir, "output"), text);
  const lastLine = text.slice(text.lastIndexOf("\n", text.length - 2) + 1, -1);
  return { text, lastLine, print: (times = 1) => `cat${" output".repeat(times)}` };
}
