import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { beside, commandLine, duration, each } from "./harness/baseline.mjs";
import { megabytes, writeBuildLog } from "./harness/build-log.mjs";
import { alternate, MB, percentile } from "./harness/figures.mjs";
import { multiply, openPython } from "./harness/python.mjs";
import { onLinux, peakBytes, residentBytes } from "./harness/usage.mjs";
import { startServer } from "./jobs/drivers/mcp.mjs";

const TARGETS = { kept: 0.95, tokens: 1500, time: 3, turnMs: 50 };
const CHARS_PER_TOKEN = 4;

const mean = (numbers) => numbers.reduce((sum, each) => sum + each, 0) / numbers.length;

/**
 * Plays each NAME.log or NAME.log.gz of a folder as a failing command. Its facts.json lists each log's facts, and a fact
 * is a list of spellings, of which the reply must hold one.
 */
export async function digestFacts(place, _scaled, folder) {
  if (!folder) return [{ what: "Facts that a digest keeps", termcue: "needs a folder of logs" }];
  const from = resolve(process.env.INIT_CWD ?? "", folder);
  const logs = Object.entries(JSON.parse(readFileSync(join(from, "facts.json"), "utf8")));
  await place.connect();
  const { cli, env } = commandLine(place);
  const mcp = await startServer(place, { dir: place.dir, env });
  // The command's name tells nothing.
  writeFileSync(join(place.dir, "job"), "#!/bin/sh\ncat played\nexit 1\n", { mode: 0o755 });
  const ways = {
    "`termcue run`": () => cli("run", "./job").catch(({ stdout }) => stdout),
    "MCP's `run`": () => mcp("run", { command: "./job", cwd: place.dir }),
  };
  const rows = [];
  for (const [way, play] of Object.entries(ways)) {
    const [shares, sizes] = [[], []];
    for (const [name, facts] of logs) {
      const path = join(from, `${name}.log`);
      writeFileSync(
        join(place.dir, "played"),
        existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`)),
      );
      const reply = await play();
      assert.match(reply, /\[exit 1\b.*\]\n?$/);
      const missed = facts.filter((spellings) => !spellings.some((text) => reply.includes(text)));
      shares.push(1 - missed.length / facts.length);
      sizes.push(reply.length / CHARS_PER_TOKEN);
      console.error(
        `${name}: ${Math.round(sizes.at(-1))} tokens${missed.map(([text]) => `; missed "${text}"`).join("")}`,
      );
    }
    const [what, kept, tokens] = [`${logs.length} failures through ${way}`, mean(shares), mean(sizes)];
    rows.push(
      { what: `${what}: facts kept`, termcue: `${(100 * kept).toFixed(1)}%`, target: "95%", met: kept >= TARGETS.kept },
      {
        what: `${what}: mean tokens`,
        termcue: tokens.toFixed(0),
        target: "at most 1,500",
        met: tokens <= TARGETS.tokens,
      },
    );
  }
  return rows;
}

/** A build's lines have a few shapes. Lines of random words have all but none in common, which is the worst case. */
export const digestSpeed = onLinux("`read --digest`", async (place, scaled) => {
  const terminals = await place.connect();
  const python = await openPython(terminals);
  const { cli } = commandLine(place);
  const status = await place.status();
  const half = scaled(50 * MB);
  const halves = {
    "a build log": writeBuildLog(place, half / 5).print(5),
    "random words": `base64 -w 72 /dev/urandom | tr '0-9+/A-H' ' ' | head -c ${half}; echo`,
  };
  const rows = [];
  for (const [kind, print] of Object.entries(halves)) {
    const command = `${print}; echo 'pay.c:7: error: the cause'; ${print}; exit 1`;
    const { log } = await terminals.run(command, { name: "job", pipe: true, timeoutMs: 120_000 });
    const what = `\`read --digest\` over ${megabytes(statSync(log).size)} of ${kind}`;
    const read = (...words) => each(1, async () => assert.match(await cli("read", "job", ...words), /the cause/));
    const before = residentBytes(status);
    let ms;
    const peak = await peakBytes(status, async () => {
      ms = await alternate(5, { digest: read("--digest"), grep: read("--grep", "error:|warning:") });
    });
    const turns = [];
    let busy = true;
    const digested = read("--digest")().finally(() => (busy = false));
    while (busy) turns.push(await each(1, (number) => multiply(python, number))(turns.length));
    await digested;
    const slowest = percentile(turns, 100);
    rows.push(
      beside(what, ms.digest, "`read --grep`", ms.grep, TARGETS.time),
      { what: "The same: added memory", termcue: megabytes(peak - before) },
      {
        what: "The same: the slowest REPL turn beside it",
        termcue: duration(slowest),
        target: `under ${TARGETS.turnMs} ms`,
        met: slowest < TARGETS.turnMs,
      },
    );
  }
  return rows;
});
