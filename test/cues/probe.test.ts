import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, test as base, eventually, execute, ROOT } from "../support/fixture.js";

/** arm64 has only the newer call of each kind. */
const OLDER = process.arch === "x64" ? ["select", "poll", "epoll_wait"] : [];
const SETS = [...OLDER, "pselect6", "ppoll", "epoll_pwait", "epoll_pwait2"];
const KERNEL = { cue: "input", evidence: "kernel" };

const test = base.extend({
  open: async ({ terminals, needs }, use) => {
    needs.that(process.platform === "linux", "Linux");
    let count = 0;
    await use((command) => terminals.open(`t${count++}`, command));
  },
  program: async ({ place, needs }, use) => {
    needs.that(process.platform === "linux", "Linux");
    const program = join(place.root, "waits");
    execFileSync(needs("gcc"), ["-w", "-pthread", "-o", program, join(ROOT, "test/cues/programs/waits.c")]);
    await use(program);
  },
  /** Starts the program for each way to wait, side by side, and checks them all. */
  each: async ({ open, program }, use) => {
    await use((ways, more, check) =>
      Promise.all(ways.map(async (way) => check(await open([program, way, ...more]), way))),
    );
  },
});

const stateOf = (pid) => /\) (\w)/.exec(readFileSync(`/proc/${pid}/stat`, "utf8"))[1];

async function stop(terminal) {
  const { pid } = await terminal.info();
  await eventually(() => expect(stateOf(pid)).toBe("S"));
  process.kill(pid, "SIGSTOP");
  await eventually(() => expect(stateOf(pid)).toBe("T"));
  return () => process.kill(pid, "SIGCONT");
}

/** A guess at a prompt takes 150 ms, so this leaves it time to come. */
async function expectNoCue(terminal, way, mayBeWaiting) {
  await terminal.expect("ready");
  await eventually(async () =>
    expect(await terminal.wait({ timeoutMs: 0 }), way).toMatchObject({ doing: { mayBeWaiting } }),
  );
  expect(await terminal.wait({ timeoutMs: 600 }), way).toMatchObject({ cue: "timeout" });
}

async function expectAnswer(terminal, way) {
  expect(await terminal.send("hello"), way).toMatchObject({ cue: "exit", output: "got hello" });
}

test("each way to wait on the terminal alone is certain, without a prompt", ({ each }) =>
  each(["read", "readv", "tty", ...SETS], [], async (terminal, way) => {
    expect(await terminal.wait(), way).toMatchObject({ ...KERNEL, output: "busy\nready", prompt: "" });
    await expectAnswer(terminal, way);
  }));

test("a wait with a long timeout is certain", ({ each }) =>
  each(SETS, ["long"], async (terminal, way) => {
    expect(await terminal.wait(), way).toMatchObject({ ...KERNEL, output: "busy\nready" });
  }));

test.for([[["short"]], [["short", "prompt"]]])("a loop of short waits is a guess: %s", ([more], { each }) =>
  each(SETS, more, async (terminal, way) => {
    expect(await terminal.wait(), way).toMatchObject({ cue: "input", evidence: "screen", output: "busy\nready" });
  }),
);

test("a shared set or a helper thread is a guess at a prompt", ({ each }) =>
  each([...SETS, "thread"], ["shared", "prompt"], async (terminal, way) => {
    expect(await terminal.wait(), way).toMatchObject({ cue: "input", evidence: "screen", prompt: "Next:" });
    await expectAnswer(terminal, way);
  }));

test("without a prompt, a shared set or a helper thread only may be waiting", ({ each }) =>
  each([...SETS, "thread"], ["shared"], (terminal, way) => expectNoCue(terminal, way, true)));

test("a wait on something else is no cue, even at a prompt", ({ each }) =>
  each(SETS, ["other", "prompt"], (terminal, way) => expectNoCue(terminal, way, false)));

test("a stopped reader is no cue, and is certain again once it goes on", ({ each }) =>
  each(["read", ...SETS], ["long"], async (terminal, way) => {
    await terminal.wait();
    const resume = await stop(terminal);
    await expectNoCue(terminal, way, false);
    resume();
    expect(await terminal.wait(), way).toMatchObject(KERNEL);
    await expectAnswer(terminal, way);
  }));

test("a sleeper that was stopped and goes on is no cue, even at a prompt", ({ each }) =>
  each(["sleep", "clock_sleep", "futex"], ["long", "prompt"], async (terminal, way) => {
    await terminal.expect("Next:");
    (await stop(terminal))();
    await expectNoCue(terminal, way, false);
  }));

test("a pipeline's cue comes after the output of its last program", async ({ open }) => {
  const terminal = await open("cat | cat | cat -u");
  expect(await terminal.wait()).toMatchObject(KERNEL);
  for (let turn = 0; turn < 200; turn++)
    expect(await terminal.send(`line ${turn}`)).toMatchObject({ ...KERNEL, output: `line ${turn}` });
});

test("a reader is found in a pipeline, a subshell and a job of a shell", async ({ open, needs }) => {
  const upper = `cat | ${needs("stdbuf")} -oL tr a-z A-Z`;
  for (const command of [upper, `(sh -c '${upper}; :'; :); :`, `set -m; ${upper}; :`]) {
    const terminal = await open(command);
    await terminal.wait();
    expect(await terminal.send("abc"), command).toMatchObject({ ...KERNEL, output: "ABC" });
  }
});

test("a reader of another terminal is no cue", async ({ open, needs }) => {
  const script = "import os; _, other = os.openpty(); print('ready', end=': ', flush=True); os.read(other, 1)";
  await expectNoCue(await open([needs("python3"), "-c", script]), "another terminal", false);
});

test("a read that the terminal's own timer ends is a guess", async ({ open, needs }) => {
  const loop = `${needs("python3")} -c 'import os\nwhile not os.read(0, 1): pass'`;
  const terminal = await open(`stty -icanon min 0 time 2; printf 'Working: '; ${loop}`);
  expect(await terminal.wait()).toMatchObject({ cue: "input", evidence: "screen" });
});

test("a program that cannot be inspected is a guess", async ({ place, program, needs }) => {
  // Root may inspect anything, so its keeper gives that right up.
  const limit = process.getuid() === 0 ? [needs("setpriv"), "--bounding-set", "-sys_ptrace"] : [];
  const [file, ...first] = [...limit, process.execPath, BIN];
  const cli = (...args) => execute(file, [...first, ...args], { cwd: place.dir });
  const { stdout } = await cli("run", "--json", "--", program, "read", "closed", "prompt");
  await cli("stop", "--force");
  expect(JSON.parse(stdout)).toMatchObject({ cue: "input", evidence: "screen", prompt: "Next:" });
});

test("a pager whose pipe is silent is no cue", async ({ open, needs }) => {
  const terminal = await open(`sleep 600 | ${needs("less")}`);
  // Longer than the longest quiet that a guess needs.
  expect(await terminal.wait({ timeoutMs: 2000 })).toMatchObject({ cue: "timeout" });
});

test("a line editor's short waits are certain", async ({ open, needs }) => {
  const loop = "import select\nprint('\\x1b[?2004h> ', end='', flush=True)\nwhile True: select.select([0], [], [], .1)";
  const terminal = await open(`stty raw; ${needs("python3")} -c "${loop}"`);
  expect(await terminal.wait()).toMatchObject({ ...KERNEL, prompt: ">" });
});
