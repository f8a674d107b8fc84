import assert from "node:assert/strict";
import { beside, commandLine, each } from "./harness/baseline.mjs";
import { megabytes, writeBuildLog } from "./harness/build-log.mjs";
import { alternate, MB } from "./harness/figures.mjs";
import { startServer } from "./jobs/drivers/mcp.mjs";

const ROUNDS = 5;

/** What each interface adds to the library's time for a large output, which all of them cut to fit. */
export async function largeReply(place, scaled) {
  const terminals = await place.connect();
  const { cli, env } = commandLine(place);
  const mcp = await startServer(place, { dir: place.dir, env });
  const exec = await startServer(place, { dir: place.dir, env }, ["--tools", "exec"]);
  const { text, lastLine, print } = writeBuildLog(place, scaled(20 * MB));
  const command = print();
  const side = (run) => each(1, async () => assert((await run()).includes(lastLine)));
  const execCommand = (tty) => exec("exec_command", { cmd: command, tty, login: false, yield_time_ms: 30_000 });
  const { library, ...others } = await alternate(ROUNDS, {
    library: side(async () => (await terminals.run(command)).output),
    "the CLI": side(() => cli("run", command)),
    MCP: side(() => mcp("run", { command, cwd: place.dir })),
    "`exec_command`": side(() => execCommand(true)),
    "`exec_command`, on a pipe": side(() => execCommand(false)),
  });
  return Object.entries(others).map(([how, ms]) =>
    beside(`${megabytes(text.length)} of a build log through ${how}`, ms, "the library", library),
  );
}
