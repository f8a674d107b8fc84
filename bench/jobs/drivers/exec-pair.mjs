// One caller of exec_command and write_stdin, for Codex's and for termcue's.
import { stripVTControlCharacters } from "node:util";
import { fixedWaits } from "./fixed-waits.mjs";
import { startServer } from "./mcp.mjs";

const LONGEST_MS = { exec: 30_000, poll: 300_000 };
const KEYS = { Enter: "\r", "Ctrl+C": "\x03" };
const ARROWS = { Up: "A", Down: "B", Right: "C" };

function caller(call, { fullScreen }, { prefix = "", screen = () => "" } = {}) {
  let session_id;
  async function ask(tool, args) {
    const text = await call(tool, args);
    session_id ??= Number(/session ID (\d+)/.exec(text)?.[1]);
    return { text: `${stripVTControlCharacters(text)}\n${screen()}`, exit: /exited with code (\d+)/.exec(text)?.[1] };
  }
  // Full-screen programs turn on the keypad's application mode.
  const bytes = (key) => KEYS[key] ?? (ARROWS[key] ? `\x1b${fullScreen ? "O" : "["}${ARROWS[key]}` : key);
  function act({ run, line, keys, seconds, exits }) {
    // A wait ends with the program, so a long one costs nothing where an exit is expected.
    const wait = seconds && { yield_time_ms: exits === undefined ? seconds * 1000 : LONGEST_MS.exec };
    if (run) return ask("exec_command", { cmd: prefix + run, ...(exits === undefined && { tty: true }), ...wait });
    return ask("write_stdin", { session_id, chars: line ? `${line}\r` : keys?.map(bytes).join(""), ...wait });
  }
  const again = ({ exits }) =>
    ask("write_stdin", { session_id, ...(exits !== undefined && { yield_time_ms: LONGEST_MS.poll }) });
  return { act, again };
}

export function codex(place, folder, job, record) {
  const { call, screen } = fixedWaits(place, folder);
  // Codex sets TERM=dumb, where an editor or a pager is of little use.
  return caller(record(call), job, { screen, prefix: job.fullScreen ? "TERM=xterm " : "" });
}

export async function termcueExec(place, folder, job, record) {
  return caller(record(await startServer(place, folder, ["--tools", "exec"])), job);
}
