import { NAME } from "../arguments.js";
import { count, oneLine } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const exportVerb = defineVerb({
  name: "export",
  summary: "Save a terminal's output, with its timing, as an asciicast",
  details: "Without FILE it writes NAME.cast here, unless that exists. Play it with `asciinema play FILE`.",
  args: { ...NAME, file: { type: "string", help: "The file to write" } },
  positional: ["name", "file"],
  examples: ["termcue export build", "termcue export editor demo.cast"],
  async run({ name, file }, { client, options }) {
    const { exportCast } = await import("../../render/export.js");
    const cwd = client.localDirectory(options.scope);
    const data = await exportCast((method, params) => client.call(method, params, options), { name }, cwd, file);
    const facts = [
      `wrote ${oneLine(data.file, 400)}`,
      `${(data.durationMs / 1000).toFixed(1)} s`,
      data.missingBytes > 0 && `the log no longer has ${count(data.missingBytes, "byte")} of the output`,
      !data.timingComplete && "some of the timing is missing",
    ];
    return { data, text: `[${facts.filter(Boolean).join("; ")}]` };
  },
});
