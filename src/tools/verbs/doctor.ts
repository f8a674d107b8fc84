import { MiB } from "../../protocol/limits.js";
import { examine, type Report } from "../examine.js";
import { lines, oneLine, table } from "../text/plain.js";
import { defineVerb } from "../verb.js";

export const doctor = defineVerb({
  name: "doctor",
  summary: "Check that termcue works here, and say how to fix what does not",
  details: "It starts a few programs to try cues, shells and ports. The exit status is 1 if it found a problem.",
  args: {},
  positional: [],
  examples: ["termcue doctor"],
  async run(_values, { client }) {
    const report = client.via
      ? ((await (await client.remote(client.via)).ask("examine", {})) as Report)
      : await examine(client);
    const pairs = (record: object, between: string): string =>
      Object.entries(record)
        .map((pair) => pair.join(between))
        .join(", ");
    const summary = table([
      ...(client.via ? [["machine", oneLine(client.via)]] : []),
      ["cues", report.tier ? `${report.tier} tier: ${report.tierReason}` : "unknown"],
      ["shells", pairs(report.shells, ": ") || "unknown"],
      ["versions", pairs(report.versions, " ")],
      ["state", `${oneLine(report.stateDir, 400)} (${(report.stateBytes / MiB).toFixed(1)} MiB)`],
    ]);
    const problems = report.problems.map(({ problem, remedy }) => `Problem: ${problem}\n  Remedy: ${remedy}`);
    const healthy = problems.length === 0;
    return {
      data: report,
      text: lines(summary, ...problems, healthy && "No problems found."),
      status: healthy ? 0 : 1,
    };
  },
});
