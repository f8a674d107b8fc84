import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { beside, commandLine, duration, each } from "./harness/baseline.mjs";
import { megabytes, writeBuildLog } from "./harness/build-log.mjs";
import { alternate, MB, percentile } from "./harness/figures.mjs";
import { multiply, openPython } from "./harness/python.mjs";
import { onLinux, peakBytes, residentBytes } from "./harness/usage.mjs";

const ROUNDS = 5;
const TARGETS = { time: 1.5, bytes: 32 * MB, turnMs: 50 };
const PATTERNS = { "a rare match": "error|warning", "many matches": "net_\\d+\\.o" };

/** Counts the matches, which is less than termcue does: that also numbers their lines. */
const BARE_SEARCH = `(async (path, source) => {
  const expression = new RegExp(source, "gm");
  let [count, rest] = [0, ""];
  for await (const chunk of fs.createReadStream(path, "utf8")) {
    const text = rest + chunk;
    const end = text.lastIndexOf("\\n") + 1;
    count += text.slice(0, end).match(expression)?.length ?? 0;
    rest = text.slice(end);
  }
  console.log(String(count));
})(...process.argv.slice(1))`;

/** The log is just under the size at which it would be trimmed. Each side's time includes starting Node. */
export const grep = onLinux("`read --grep`", async (place, scaled) => {
  const terminals = await place.connect();
  const python = await openPython(terminals);
  const { cli, node } = commandLine(place);
  const { print } = writeBuildLog(place, scaled(10 * MB));
  const { log } = await terminals.run(`${print(12)}; echo 1 warning`, { name: "build", timeoutMs: 120_000 });
  const what = `\`read --grep\` over ${megabytes(statSync(log).size)}`;
  const status = await place.status();
  const before = residentBytes(status);
  const bareSearch = async (source) => Number(await node("-e", BARE_SEARCH, log, source));
  async function search(source) {
    const { lines, more } = JSON.parse(await cli("read", "build", "--grep", source, "--json"));
    return lines.length + more;
  }

  const rows = [];
  const peak = await peakBytes(status, async () => {
    for (const [kind, source] of Object.entries(PATTERNS)) {
      const matches = await bareSearch(source);
      const side = (count) => each(1, async () => assert.equal(await count(), matches));
      const ms = await alternate(ROUNDS, {
        termcue: side(() => search(source)),
        bare: side(() => bareSearch(source)),
      });
      rows.push(beside(`${what}, ${kind}`, ms.termcue, "a Node stream", ms.bare, TARGETS.time));
    }
  });

  const turns = [];
  let searching = true;
  const searched = search(PATTERNS["many matches"]).finally(() => (searching = false));
  while (searching) turns.push(await each(1, (number) => multiply(python, number))(turns.length));
  await searched;
  const [growth, slowest] = [peak - before, percentile(turns, 100)];
  return [
    ...rows,
    {
      ...{ what: `${what}: added memory`, termcue: megabytes(growth) },
      ...{ target: `under ${megabytes(TARGETS.bytes)}`, met: growth < TARGETS.bytes },
    },
    {
      ...{ what: `${what}: the slowest REPL turn beside it`, termcue: duration(slowest) },
      ...{ target: `under ${TARGETS.turnMs} ms`, met: slowest < TARGETS.turnMs },
    },
  ];
});
