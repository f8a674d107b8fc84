import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { against, alternate, timed } from "./harness/figures.mjs";
import { execute } from "./harness/place.mjs";
import { multiply, openPython, PYTHON } from "./harness/python.mjs";
import { startTmux } from "./harness/tmux.mjs";
import { launchTuistory } from "./harness/tuistory.mjs";
import { startServer } from "./jobs/drivers/mcp.mjs";

const ROUNDS = 7;
const TURNS = 300;
/** Its turns are slow, and slower as its scrollback grows. */
const TUISTORY_TURNS = 20;

/**
 * Takes the first and last number, then tmux's command. Bash starts a process faster than Node does, and it never
 * sleeps between looks, so this is the command line of tmux at its best.
 */
const TMUX_TURNS = `
first=$1 last=$2; shift 2
for ((n = first; n <= last; n++)); do
  "$@" send-keys -t python "$n*7" Enter || exit
  SECONDS=0
  until [[ $("$@" capture-pane -p -t python) == *$'\\n'$((n * 7))$'\\n>>>' ]]; do ((SECONDS < 30)) || exit; done
done`;

/** From typing a line into Python to holding its answer and knowing that the prompt is back. */
export async function replTurn(place, scaled) {
  const python = await openPython(await place.connect());
  const tmux = await startTmux(place);
  await tmux.open("python", PYTHON, ">>>");
  const tuistory = await launchTuistory(place, PYTHON);
  const each = (turn, turns = scaled(TURNS)) =>
    perTurn(turns, async (first, last) => {
      for (let number = first; number <= last; number++) await turn(number);
    });
  const ms = await alternate(ROUNDS, {
    library: each((number) => multiply(python, number)),
    mcp: each(await overMcp(place)),
    exec: each(await overExec(place)),
    tmux: perTurn(scaled(TURNS), (first, last) =>
      execute("bash", ["-c", TMUX_TURNS, "bash", first, last, ...tmux.command]),
    ),
    control: each(await inControlMode(tmux, place)),
    tuistory: each((number) => {
      tuistory.session.writeRaw(`${number}*7\r`);
      return tuistory.session.waitForText(`\n${number * 7}\n>>>`);
    }, scaled(TUISTORY_TURNS)),
  });
  const row = (what, own, peer, target, note = tmux.note) => ({
    ...{ what, termcue: `${ms[own].toFixed(2)} ms`, tmux: `${ms[peer].toFixed(2)} ms`, note },
    ...against(ms[peer] / ms[own], target),
  });
  return [
    row("A REPL turn through the library, beside the tmux CLI", "library", "tmux", 6),
    row("The same, beside tuistory", "library", "tuistory", 10, tuistory.note),
    row("The same, beside tmux's control mode", "library", "control"),
    row("A REPL turn through MCP, beside the tmux CLI", "mcp", "tmux", 3),
    row("A REPL turn through write_stdin, beside the tmux CLI", "exec", "tmux"),
  ];
}

const perTurn = (turns, converse) => async (round) => {
  const { ms } = await timed(() => converse(round * turns + 1, (round + 1) * turns));
  return ms / turns;
};

async function overMcp(place) {
  const call = await startServer(place, { dir: place.dir, env: process.env });
  await call("open", { name: "mcp", command: PYTHON.join(" "), cwd: place.dir });
  return async (number) =>
    assert.equal(await call("send", { name: "mcp", text: `${number}*7` }), `${number * 7}\n[input at ">>>"]`);
}

async function overExec(place) {
  const call = await startServer(place, { dir: place.dir, env: process.env }, ["--tools", "exec"]);
  await call("exec_command", { cmd: PYTHON.join(" "), tty: true, login: false });
  return async (number) =>
    assert((await call("write_stdin", { session_id: 1, chars: `${number}*7\n` })).endsWith(`\n${number * 7}\n>>> `));
}

/** One connection that stays open. The caller has to know the prompt, and looks for it in the raw output. */
async function inControlMode(tmux, { defer }) {
  await tmux.open("control", PYTHON, ">>>");
  const [file, ...args] = tmux.command;
  const client = spawn(file, [...args, "-C", "attach", "-t", "control"], { stdio: ["pipe", "pipe", "inherit"] });
  defer(() => client.stdin.end());
  let [heard, onData] = ["", () => {}];
  client.stdout.on("data", (data) => {
    heard += data;
    onData();
  });
  const until = (holds) =>
    new Promise((resolve) => {
      onData = () => holds() && resolve();
    });
  await until(() => heard.includes("%session-changed"));
  const output = () => Array.from(heard.matchAll(/^%output %\d+ (.*)$/gm), ([, text]) => text).join("");
  return (number) => {
    heard = "";
    client.stdin.write(`send-keys -t control ${number}*7 Enter\n`);
    return until(() => output().includes(`${number * 7}\\015\\012`) && output().endsWith(">>> "));
  };
}
