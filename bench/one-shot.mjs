import assert from "node:assert/strict";
import { beside, commandLine, each } from "./harness/baseline.mjs";
import { alternate } from "./harness/figures.mjs";
import { startServer } from "./jobs/drivers/mcp.mjs";

const ROUNDS = 21;
const TARGET = 2;

/** Prints the time of one, after as many to warm up. It has a process of its own, since a large one forks slowly. */
const SPAWNS = `(async (runs, start) => {
  for (let done = -runs; done < runs; done++) {
    if (done === 0) start = performance.now();
    const [status] = await events.once(child_process.spawn("bash", ["--norc", "-c", "true"]), "close");
    assert.equal(status, 0);
  }
  console.log(String((performance.now() - start) / runs));
})(Number(process.argv[1]))`;

/** A command that does nothing, so that all of the time is the starting and the ending. */
export async function oneShot(place, scaled) {
  const terminals = await place.connect();
  const { node, env } = commandLine(place);
  const where = { dir: place.dir, env };
  const mcp = await startServer(place, where);
  const exec = await startServer(place, where, ["--tools", "exec"]);
  const runs = scaled(30);
  const library = (options) => async () => {
    const { cue, exitCode, output } = await terminals.run("true", options);
    assert.deepEqual([cue, exitCode, output], ["exit", 0, ""]);
  };
  const ms = await alternate(ROUNDS, {
    spawn: async () => Number(await node("-e", SPAWNS, runs)),
    terminal: each(runs, library({})),
    pipe: each(runs, library({ pipe: true })),
    mcp: each(runs, async () => assert.match(await mcp("run", { command: "true", cwd: place.dir }), /exit 0/)),
    exec: each(runs, async () =>
      assert.match(await exec("exec_command", { cmd: "true", shell: "bash", login: false }), /exited with code 0/),
    ),
  });
  const row = (how, side, limit) => beside(`\`true\` ${how}`, ms[side], "Node's `spawn`", ms.spawn, limit);
  return [
    row("through the library", "terminal", TARGET),
    row("through the library, on a pipe", "pipe"),
    row("through MCP", "mcp"),
    row("through `exec_command`", "exec"),
  ];
}
