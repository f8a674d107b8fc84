export const debuggers = (port) => [
  {
    name: "pdb",
    needs: ["python3"],
    command: "python3 slow.py",
    files: { "slow.py": "import time\nbreakpoint()\nx = 6\ntime.sleep(.5)\nprint(x * 7)\ndone = True\n" },
    alone: true,
    steps: [
      { prompt: "(Pdb)" },
      { send: "until 4", prompt: "(Pdb)", output: /-> time.sleep\(.5\)$/ },
      { send: "next", prompt: "(Pdb)", output: /-> print\(x \* 7\)$/ },
      { send: "p x", prompt: "(Pdb)", output: "6" },
      { send: "continue", cue: "exit", output: "42" },
    ],
  },
  {
    name: "gdb",
    needs: ["gdb"],
    command: "gdb -q -nx -iex 'set debuginfod enabled off' --args sleep .5",
    steps: [
      { prompt: "(gdb)" },
      { send: "print 6*7", prompt: "(gdb)", output: "$1 = 42" },
      { send: "run", prompt: "(gdb)", output: /exited normally\]$/ },
      { send: "shell sleep .5; expr 6 + 36", prompt: "(gdb)", output: "42" },
      { send: "starti", prompt: "(gdb)", output: /Program stopped/ },
      { send: "quit", prompt: "Quit anyway? (y or n)" },
      { send: "y", cue: "exit" },
    ],
  },
  {
    name: "perl -d",
    needs: ["perl"],
    command: "perl -d -e 1",
    alone: true,
    steps: [
      { prompt: "DB<1>" },
      { send: "p 6*7", prompt: "DB<2>", output: /^42\s*$/ },
      { send: "select undef, undef, undef, .5; print 6*7, qq(\\n)", prompt: "DB<3>", output: /^42\s*$/ },
      { send: "q", cue: "exit" },
    ],
  },
  {
    name: "node inspect",
    command: `node inspect --port=${port} slow.js`,
    files: { "slow.js": "globalThis.x = 6;\ndebugger;\n" },
    steps: [
      { prompt: "debug>", output: /Break on start/ },
      { send: "exec 6*7", prompt: "debug>", output: "42" },
      { send: "exec for (const end = Date.now() + 400; Date.now() < end; ) 6*7", prompt: "debug>", output: "42" },
      { send: ".exit", cue: "exit" },
    ],
  },
];
