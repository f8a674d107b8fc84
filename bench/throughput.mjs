import assert from "node:assert/strict";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { against, alternate, MB, timed } from "./harness/figures.mjs";
import { execute } from "./harness/place.mjs";
import { assertSameText, throughTerminal } from "./harness/same-text.mjs";
import { eventually, startTmux } from "./harness/tmux.mjs";
import { generate } from "./outputs.mjs";
import { record } from "./recordings.mjs";

const ROUNDS = 5;
const TARGET = 2;
/** The program waits for Enter, so that no side's start-up is measured. */
const PROMPT = "go?";
const PROGRAM = `printf '${PROMPT}'; read line; cat output`;

/** Reads a terminal and keeps nothing. Prints the milliseconds from the first byte to the last, and the bytes. */
const BARE_READ = `
import os, pty, time
pid, fd = pty.fork()
if pid == 0: os.execvp("cat", ["cat", "output"])
total = len(os.read(fd, 65536))
start = time.perf_counter()
try:
    while data := os.read(fd, 65536): total += len(data)
except OSError: pass
print((time.perf_counter() - start) * 1000, total)`;

/** A program may write line ends as CRLF itself. */
const plainOfRecording = (text) => stripVTControlCharacters(text).replaceAll("\r\n", "\n");

/** Makes the job for one kind of output: `cat` writes 20 MB of it, and both sides must end with the same screen. */
export const throughput = (output) => async (place, scaled) => {
  const terminals = await place.connect();
  const tmux = await startTmux(place);
  const recorded = output.command && (await record(output, terminals, place));
  const text = generate(recorded ? { piece: () => recorded } : output, scaled(20 * MB));
  const bytes = Buffer.byteLength(text);
  const raw = throughTerminal(`\n${text}`);
  const plainOf = recorded && !output.fullScreen ? plainOfRecording : output.plain;
  const plain = plainOf && `${PROMPT}\n${plainOf(text)}`.trimEnd();
  const screens = new Set();
  writeFileSync(join(place.dir, "output"), text);

  async function inTermcue() {
    const terminal = await terminals.open("cat", ["sh", "-c", PROGRAM]);
    assert.equal((await terminal.wait()).prompt, PROMPT);
    const { ms, result } = await timed(() => terminal.send("", { timeoutMs: 120_000 }));
    assert.deepEqual([result.cue, result.exitCode], ["exit", 0]);
    assertSameText(readFileSync(terminal.logs.raw, "utf8"), PROMPT + raw, "termcue's raw log");
    if (plain) assertSameText(readFileSync(terminal.logs.plain, "utf8").trimEnd(), plain, "termcue's plain log");
    screens.add((await terminal.screen()).trimEnd());
    await terminal.kill();
    rmSync(dirname(terminal.logs.raw), { recursive: true });
    return ms;
  }

  async function inTmux() {
    const program = `${PROGRAM}; "$@" wait-for -S done; read line`;
    const log = await tmux.open("cat", ["sh", "-c", program, "sh", ...tmux.command], PROMPT);
    const { ms } = await timed(() => tmux.call("send-keys", "-t", "cat", "Enter", ";", "wait-for", "done"));
    // tmux may finish its log after the clock has stopped.
    const size = Buffer.byteLength(raw);
    await eventually(() => statSync(log, { throwIfNoEntry: false })?.size >= size, "a complete log");
    assertSameText(readFileSync(log, "utf8"), raw, "tmux's log");
    screens.add(await tmux.screen("cat"));
    await tmux.call("kill-session", "-t", "cat");
    rmSync(log);
    return ms;
  }

  async function bareRead() {
    const [ms, total] = (await execute("python3", ["-c", BARE_READ], { cwd: place.dir })).stdout.split(" ").map(Number);
    assert.equal(total, Buffer.byteLength(throughTerminal(text)));
    return ms;
  }

  const ms = await alternate(ROUNDS, { termcue: inTermcue, tmux: inTmux, bare: bareRead });
  for (const screen of screens) assertSameText(screen, [...screens][0], "One of the last screens");
  const speed = (side) => `${(bytes / MB / (ms[side] / 1000)).toFixed(1)} MB/s`;
  return [
    {
      what: `${Number((bytes / MB).toPrecision(2))} MB of ${output.title}`,
      ...{ termcue: speed("termcue"), tmux: speed("tmux"), bare: speed("bare") },
      ...against(ms.tmux / ms.termcue, output.target ?? TARGET),
      note: tmux.note,
    },
  ];
};
