// Codex's exec_command and write_stdin, after codex-rs/core/src/unified_exec and tools/context.rs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import pty from "@lydell/node-pty";
import xterm from "@xterm/headless";

const YIELD_MS = { exec: 10_000, write: 250, poll: 5000 };
const MAX_OUTPUT_TOKENS = 10_000;
const SIZE = { cols: 80, rows: 24 };
const ENV = { NO_COLOR: "1", TERM: "dumb", COLORTERM: "", PAGER: "cat", GIT_PAGER: "cat", CODEX_CI: "1" };

/** The two tools for one session, and `screen()`: what a perfect reader of escape sequences would make of it all. */
export function fixedWaits({ defer }, { dir, env }) {
  const terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  const id = randomInt(1000, 100_000);
  let [unread, child, ended, exitCode] = [""];

  function start({ cmd, tty }) {
    const options = { cwd: dir, env: { ...env, ...ENV } };
    const collect = (data) => (unread += data);
    ended = new Promise((resolve) => {
      if (tty) {
        child = pty.spawn("bash", ["-c", cmd], { ...options, ...SIZE, name: ENV.TERM });
        child.onData(collect);
        child.onExit(({ exitCode, signal }) => resolve(signal ? 128 + signal : exitCode));
      } else {
        child = spawn("bash", ["-c", cmd], { ...options, stdio: ["ignore", "pipe", "pipe"] }).on("close", resolve);
        for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", collect);
      }
    }).then((code) => (exitCode = code));
    defer(() => exitCode === undefined && child.kill("SIGKILL"));
  }

  async function call(tool, args) {
    const began = performance.now();
    if (tool === "exec_command") start(args);
    else if (args.chars) child.write(args.chars);
    const kind = tool === "exec_command" ? "exec" : args.chars ? "write" : "poll";
    await Promise.race([ended, delay(args.yield_time_ms ?? YIELD_MS[kind], undefined, { ref: false })]);
    const output = unread;
    unread = "";
    const tokens = Math.ceil(Buffer.byteLength(output) / 4);
    assert(tokens <= MAX_OUTPUT_TOKENS, "Codex would cut this output, which this model of it does not do.");
    const text = [
      `Chunk ID: ${randomBytes(3).toString("hex")}`,
      `Wall time: ${((performance.now() - began) / 1000).toFixed(4)} seconds`,
      exitCode === undefined ? `Process running with session ID ${id}` : `Process exited with code ${exitCode}`,
      `Original token count: ${tokens}`,
      `Output:\n${output}`,
    ].join("\n");
    await new Promise((resolve) => terminal.write(output, resolve));
    return text;
  }

  function screen() {
    const { active } = terminal.buffer;
    return Array.from({ length: SIZE.rows }, (_, row) =>
      active.getLine(active.baseY + row).translateToString(true),
    ).join("\n");
  }
  return { call, screen };
}
