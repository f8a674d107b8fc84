import { against, alternate, timed } from "./harness/figures.mjs";
import { execute } from "./harness/place.mjs";
import { multiply, openPython, PYTHON } from "./harness/python.mjs";
import { startTmux } from "./harness/tmux.mjs";

const ROUNDS = 7;
const TARGET = 4;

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
  const turns = scaled(300);
  const perTurn = (converse) => async (round) => {
    const { ms } = await timed(() => converse(round * turns + 1, (round + 1) * turns));
    return ms / turns;
  };
  const ms = await alternate(ROUNDS, {
    termcue: perTurn(async (first, last) => {
      for (let number = first; number <= last; number++) await multiply(python, number);
    }),
    tmux: perTurn((first, last) => execute("bash", ["-c", TMUX_TURNS, "bash", first, last, ...tmux.command])),
  });
  return [
    {
      what: "A REPL turn through the library",
      termcue: `${ms.termcue.toFixed(2)} ms`,
      tmux: `${ms.tmux.toFixed(2)} ms`,
      ...against(ms.tmux / ms.termcue, TARGET),
      note: tmux.note,
    },
  ];
}
