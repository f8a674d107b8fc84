import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { beside, commandLine, each } from "./harness/baseline.mjs";
import { alternate } from "./harness/figures.mjs";
import { startServer } from "./jobs/drivers/mcp.mjs";

const ROUNDS = 21;
const TARGET = 2;

/** A command that does nothing, so that all of the time is the starting and the ending. */
export async function oneShot(place, scaled) {
  const terminals = await place.connect();
  const where = { dir: place.dir, env: commandLine(place).env };
  const mcp = await startServer(place, where);
  const exec = await startServer(place, where, ["--tools", "exec"]);
  const runs = scaled(30);
  const library = (options) => async () => {
    const { cue, exitCode, output } = await terminals.run("true", options);
    assert.deepEqual([cue, exitCode, output], ["exit", 0, ""]);
  };
  const ms = await alternate(ROUNDS, {
    spawn: each(runs, async () =>
      assert.deepEqual(await once(spawn("bash", ["--norc", "-c", "true"]), "close"), [0, null]),
    ),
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
