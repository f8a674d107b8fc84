import assert from "node:assert/strict";
import { beside, commandLine, each } from "./harness/baseline.mjs";
import { alternate } from "./harness/figures.mjs";
import { openPython } from "./harness/python.mjs";

const TARGETS = { call: 1.4, first: 5 };

const runTrue = (cli) => each(1, async () => assert.match(await cli("run", "true"), /exit 0/));

/** From starting the process to its end, with the keeper and the engine up. */
export async function cliCall(place, scaled) {
  await openPython(await place.connect());
  const { cli, bareNode } = commandLine(place);
  const ms = await alternate(scaled(100), {
    node: bareNode,
    send: each(1, async (n) => assert.match(await cli("send", "python", `${n}*7`), new RegExp(`^${n * 7}\n\\[input`))),
    screen: each(1, async () => assert.match(await cli("screen", "python"), /^>>>$/m)),
    run: runTrue(cli),
  });
  const row = (what, side, limit) => beside(`One CLI call: ${what}`, ms[side], "`node -e 0`", ms.node, limit);
  return [row("a REPL turn", "send", TARGETS.call), row("`screen`", "screen", TARGETS.call), row("`run true`", "run")];
}

/** The same when the call has to start both. */
export async function firstCall(place, scaled) {
  const { cli, bareNode } = commandLine(place);
  place.defer(place.stop);
  async function first() {
    const ms = await runTrue(cli)(0);
    assert.match((await place.stop()).stdout, /stopped/);
    return ms;
  }
  const ms = await alternate(scaled(30), { node: bareNode, first });
  return [
    beside("The first CLI call, `run true`, with nothing running", ms.first, "`node -e 0`", ms.node, TARGETS.first),
  ];
}
