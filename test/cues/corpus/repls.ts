// Slow statements are silent for well over the quiet that a guess needs, and their answer is not in their echo.
const EXIT = { keys: "Control+D", cue: "exit" };

/** A start, a quick statement and slow ones, each of which prints 42. */
function repl(name, command, prompt, statements, { answer = "42", more = [], ...rest } = {}) {
  const turns = statements.map((send) => ({ send, prompt, output: answer }));
  const needs = [command.split(" ")[0]];
  return { name, command, needs, alone: true, steps: [{ prompt }, ...turns, ...more, EXIT], ...rest };
}

const PYTHON = [
  "6*7",
  "import time; time.sleep(.5); 6*7",
  "t = time.time(); any(time.time() > t + .4 for _ in iter(int, 1)) * 42",
];

const SHELL = ["expr 6 + 36", "sleep .5; expr 6 + 36"];

export const repls = [
  repl("python", "python3 -q", ">>>", PYTHON, {
    more: [
      { send: "def double(x):", prompt: "...", output: "" },
      { send: "  return 2 * x", prompt: "...", output: "" },
      { send: "", prompt: ">>>", output: "" },
      { send: "print(double(21), end='')", prompt: ">>>", output: "42" },
      { send: "print('6*7')", prompt: ">>>", output: "6*7" },
      { send: "7", prompt: ">>>", output: "7" },
      { send: "1/0", prompt: ">>>", output: /^Traceback.*division by zero$/s },
      { send: "input('Name? ')", prompt: "Name?", output: "" },
      { send: "Ada", prompt: ">>>", output: "'Ada'" },
    ],
  }),
  repl("ipython", "ipython3 --no-banner --no-confirm-exit", /^In \[\d+\]:$/, PYTHON, {
    alone: false,
    answer: /^Out\[\d\]: 42\n$/,
    more: [{ send: "for i in (1, 2):\n    print(i * 21)", prompt: "In [5]:", output: /^21\n42\n$/ }],
  }),
  repl(
    "node",
    "node",
    ">",
    [
      "6*7",
      "await new Promise((done) => setTimeout(done, 500, 6*7))",
      "for (const end = Date.now() + 400; Date.now() < end; ) 6*7",
      "+child_process.execSync('sleep .5; expr 6 + 36')",
    ],
    {
      alone: false,
      more: [
        { send: "[1,", prompt: /^(\.\.\.|\|)$/, output: "" },
        { send: "2]", prompt: ">", output: "[ 1, 2 ]" },
      ],
    },
  ),
  repl("sqlite3", "sqlite3", "sqlite>", ["select 6*7;", ".shell sleep .5; expr 6 + 36"], {
    more: [
      { send: "with recursive n(i) as (select 1 union all select i+1 from n where i < 1e6)", prompt: "...>" },
      { send: "select count(*) from n;", prompt: "sqlite>", output: "1000000" },
    ],
  }),
  repl("irb", "irb", /^irb\(main\):\d+(:0)?>$/, ["6*7", "sleep 0.5; 6*7"], {
    alone: "either",
    // It leaves raw mode between keys, so the terminal may echo the Enter too.
    answer: /^\n?=> 42$/,
  }),
  repl("lua", "lua5.4", ">", ["6*7", "os.execute('sleep .5') print(6*7)", "repeat until os.clock() > .4 print(6*7)"]),
  repl("tclsh", "tclsh", "%", ["expr 6*7", "after 500; expr 6*7"]),
  repl("dash", "dash", /^[$#]$/, SHELL),
  repl("bash", "bash --norc", /^bash.*[$#]$/, SHELL),
  repl("zsh", "zsh -f", /[%#]$/, SHELL),
];

export const psql = (folder) =>
  repl(
    "psql",
    `psql -XAt -h ${folder} -U corpus postgres`,
    "postgres=#",
    ["select 6*7;", "select 6*7 from pg_sleep(.5);"],
    {
      more: [
        { send: "select", prompt: "postgres-#", output: "" },
        { send: "6*7;", prompt: "postgres=#", output: "42" },
        { send: "\\password", cue: "secret", prompt: /^Enter new password/ },
        { send: "tangerine", cue: "secret", prompt: "Enter it again:", output: "" },
        { send: "tangerine", prompt: "postgres=#", output: "" },
      ],
    },
  );
