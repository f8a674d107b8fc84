// Programs that look as if they asked and do not, and programs that ask without looking so.
const PORTABLE = ["portable"];
const BOTH = ["kernel", "portable"];

const decoy = (name, command, blind) => ({
  name,
  command,
  needs: command.startsWith("python3") ? ["python3"] : [],
  steps: [{ cue: "exit", output: /finished$/, blind }],
});

export const decoys = [
  decoy("silence", "echo working; sleep .6; echo finished"),
  decoy("dots", "printf Compiling...; sleep .5; echo finished"),
  decoy("percentages", "for n in 10 50 90; do printf '\\r%d%%' $n; sleep .3; done; echo finished"),
  decoy("hidden cursor", "printf '\\e[?25lStep 1: '; sleep .6; printf '\\e[?25hfinished'"),
  decoy(
    "busy prompt",
    `python3 -c 'import time\nprint(">>> ", end="", flush=True)\nt = time.time()\nwhile time.time() < t + .6: pass\nprint("finished")'`,
  ),
  decoy("label", "printf 'Loading: '; sleep 1; echo finished", PORTABLE),
  decoy("false prompt", "printf '>>> '; sleep 1; echo finished", PORTABLE),
  decoy("false password prompt", "stty -echo; printf 'Password: '; sleep 1; echo finished", PORTABLE),
  decoy("prompt that reads a pipe", "printf 'Name? '; (sleep 1; echo finished) | cat", PORTABLE),
  decoy(
    "false prompt in node",
    `node -e 'process.stdout.write("> "); setTimeout(console.log, 1000, "finished")'`,
    PORTABLE,
  ),
  decoy(
    "false prompt while listening",
    `node -e 'process.stdin.resume(); process.stdout.write("> "); setTimeout(() => process.exit(console.log("finished")), 1000)'`,
    BOTH,
  ),
  {
    name: "cat",
    command: "cat",
    alone: true,
    steps: [
      { prompt: "", blind: PORTABLE },
      { send: "hello", output: "hello", blind: PORTABLE },
    ],
  },
  {
    name: "bc",
    needs: ["bc"],
    command: "bc -lq",
    alone: true,
    steps: [
      { prompt: "", blind: PORTABLE },
      { send: "scale=900; x=a(1); 6*7", output: "42", blind: PORTABLE },
    ],
  },
  {
    name: "bare read in node",
    command: `node -e 'console.log("ready"); process.stdin.resume()'`,
    steps: [{ output: "ready", blind: BOTH }],
  },
];
