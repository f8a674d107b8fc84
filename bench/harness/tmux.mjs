import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { execute } from "./place.mjs";

const CACHE = fileURLToPath(new URL("../.cache/tmux", import.meta.url));
const PATIENCE_MS = 120_000;
/** Without a status line a pane has the size of termcue's terminals. The server stays between rounds. */
const CONFIG = "set -g status off\nset -g exit-empty off\nset -g default-shell /bin/sh\n";

/** tmux gives a tab back where a program wrote one. */
const withoutTabs = (text) =>
  text.replace(/([^\t\n]*)\t/g, (_, cell) => cell.padEnd(cell.length + 8 - (cell.length % 8)));

async function findTmux() {
  if (process.env.BENCH_TMUX) return { path: process.env.BENCH_TMUX, source: "BENCH_TMUX" };
  const path = join(CACHE, "bin/tmux");
  try {
    if (!existsSync(path))
      await execute("micromamba", ["create", "-y", "-p", CACHE, "--override-channels", "-c", "conda-forge", "tmux"]);
    return { path, source: "conda-forge" };
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    return { path: "tmux", source: "the PATH" };
  }
}

/** A tmux server with a socket and a configuration of its own, which ends with the place. */
export async function startTmux({ dir, defer }) {
  const { path, source } = await findTmux();
  const version = (await execute(path, ["-V"])).stdout.trim();
  const config = join(dir, "tmux.conf");
  writeFileSync(config, CONFIG);
  const socket = ["-u", "-S", join(dir, "tmux.sock")];
  // With -N, a call that comes after the clean-up starts no second server.
  const command = [path, "-N", ...socket];
  const call = async (...args) =>
    (await execute(path, [...command.slice(1), ...args], { cwd: dir, timeout: PATIENCE_MS })).stdout;
  const screen = async (name) => withoutTabs(await call("capture-pane", "-p", "-t", name)).trimEnd();
  await execute(path, [...socket, "-f", config, "start-server"], { cwd: dir });
  defer(() => call("kill-server"));

  /** Starts a program, waits for its prompt, and resolves with the path of the log of all that follows. */
  async function open(name, argv, prompt) {
    await call("new-session", "-d", "-s", name, "-x", "120", "-y", "40", ...argv);
    await eventually(async () => (await screen(name)).endsWith(prompt), `the prompt ${prompt}`);
    await call("pipe-pane", "-t", name, `exec cat > ${name}.log`);
    return join(dir, `${name}.log`);
  }

  return { command, call, screen, open, note: `${version}, from ${source}.` };
}

/** For what tmux raises no event for. Never inside a measurement. */
export async function eventually(holds, what) {
  for (const end = performance.now() + PATIENCE_MS; !(await holds()); await delay(10)) {
    if (performance.now() > end) throw new Error(`tmux never gave ${what}`);
  }
}
