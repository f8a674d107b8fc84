import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { BIN, execute } from "../support/fixture.js";
import { test } from "../support/mcp.js";
import { times } from "./support.js";

const CAUSE = "src/pay.c:7:1: error: no such thing";
const steps = (from, to) => `seq -f 'step %.0f of the job is done' ${from} ${to}`;

function job({ dir }, status = 1, lines = 25_000) {
  const script = `${steps(1, lines)}; echo '${CAUSE}'; ${steps(lines + 2, 2 * lines)}; exit ${status}`;
  writeFileSync(join(dir, "job"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** Runs the last command that a reply's text names, as an agent would paste it. */
async function follow(place, text) {
  const [, words] = /: termcue (read [^;\n]*)\]\n$/.exec(text) ?? [];
  return words && (await execute("bash", ["-c", `'${process.execPath}' '${BIN}' ${words}`], { cwd: place.dir })).stdout;
}

/** The same for a tool's reply. */
function followTool(host, text) {
  const [, name, rest] = /: read (\S+) ([^;\n]*)\]$/.exec(text) ?? [];
  const args = [...(rest ?? "").matchAll(/(\w+)=("(?:[^"\\]|\\.)*"|\S+)/g)];
  const typed = args.map(([, key, value]) => [key, value.includes(":") && key === "lines" ? value : JSON.parse(value)]);
  return name && host.text("read", { name, ...Object.fromEntries(typed) });
}

test("a failure in the middle of long output is in the reply, and every gap names its lines", async ({
  host,
  place,
}) => {
  job(place);
  const { text } = await host();
  await place.cli(["open", "sh"]);
  await place.cli(["run", "--in", "sh", "seq 5"]);
  const replies = [
    (await place.cli(["run", "./job"])).stdout,
    (await place.cli(["run", "--pipe", "./job"])).stdout,
    await text("run", { command: "./job", cwd: place.dir }),
    (await place.cli(["run", "--in", "sh", "./job"])).stdout,
    await text("send", { name: "sh", text: "./job" }),
  ];
  for (const reply of replies) {
    expect(reply).toContain(`\n${CAUSE}\n`);
    expect(reply.length).toBeLessThan(800);
    const [, name] = /the rest: (?:termcue )?read (\S+)/.exec(reply);
    const [, before, from, to, after] = /(\d+) of.*\n\[… lines (\d+)-(\d+)\]\nstep (\d+)/.exec(reply);
    for (const [line, step] of [
      [from, Number(before) + 1],
      [to, after - 1],
    ])
      expect(await text("read", { name, lines: line })).toBe(`${line}:step ${step} of the job is done`);
  }
});

test("the library and --json keep head and tail unless asked, and the exec tools keep their cut", async ({
  terminals,
  host,
  place,
}) => {
  job(place);
  for (const reply of [await terminals.run("./job"), await place.json(["run", "./job"])]) {
    expect(reply).toMatchObject({ output: expect.not.stringContaining(CAUSE), omitted: { lines: expect.any(Number) } });
    expect(reply).not.toHaveProperty("digested");
  }
  for (const reply of [await terminals.run("./job", { digest: true }), await place.json(["run", "./job", "--digest"])])
    expect(reply).toMatchObject({ output: expect.stringContaining(CAUSE), digested: true, exitCode: 1 });
  const { output } = await (await host(["--tools", "exec"])).call("exec_command", { cmd: "./job", login: false });
  expect(output).toMatch(/^step 4\d{4} .*step 50000 of the job is done\n$/s);
  const small = (await place.cli(["run", "./job", "--max-tokens", "100"])).stdout;
  expect([small.includes(CAUSE), small.length <= 400]).toEqual([true, true]);
});

test("data keeps its ends and the full budget, and the note counts the trouble left out", async ({ place }) => {
  job(place, 0);
  await place.cli(["run", "./job >log; : >empty"]);
  await place.cli(["open", "repl", "while read -p '> '; do ./job; done"]);
  const calls = [
    ["run", "cat log"],
    ["run", "diff empty log"],
    ["run", "./job"],
    ["send", "repl", "test"],
    ["read", "repl"],
  ];
  for (const call of calls) {
    const { stdout } = await place.cli(call);
    expect(stdout.length, call[1]).toBeGreaterThan(19_000);
    expect(stdout).toMatch(/step 1 of.*step 50000 of.*the omitted part, with 1 line of trouble: termcue read/s);
    const [, last] = /(\d+) of the job is done\n\[… /.exec(stdout);
    expect(await follow(place, stdout)).toMatch(new RegExp(`^\\d+:(> )?step ${Number(last) + 1} of`));
  }
});

test("the calls that a reply names give all the rest, page by page", async ({ host, place }) => {
  job(place, 1, 1000);
  const tools = await host();
  const ways = [
    [(await place.cli(["run", "./job", "--space", "a b"])).stdout, (text) => follow(place, text)],
    [await tools.text("run", { command: "./job", cwd: place.dir }), (text) => followTool(tools, text)],
  ];
  for (const [first, next] of ways) {
    const steps = new Set();
    for (let text = first; text; text = await next(text))
      for (const [step] of text.matchAll(/step \d+/g)) steps.add(step);
    expect(steps.size).toBe(1999);
  }
});

test("line numbers stay right after the log has lost its middle", async ({ place }) => {
  vi.stubEnv("TERMCUE_LOG_BYTES", "4000000");
  job(place, 1, 2000);
  await place.cli(["open", "sh"]);
  await place.cli(["run", "--in", "sh", steps(1, 140_000)]);
  const { output, firstLine, log, logIncomplete } = await place.json(["run", "--in", "sh", "./job", "--digest"]);
  const [, to, step] = /-(\d+)\]\nstep (\d+)/.exec(output);
  const lines = readFileSync(log, "utf8").split("\n");
  expect([lines[firstLine - 1], lines[to]]).toEqual(["$ ./job", `step ${step} of the job is done`]);
  expect(logIncomplete).toContain("dropped");
  const { lines: found } = await place.json(["read", "sh", "--command", "2", "--grep", "error"]);
  expect(lines[found[0].number - 1]).toBe(CAUSE);
  expect((await place.cli(["read", "sh", "--digest"])).stdout).toContain(CAUSE);
});

test("a real build keeps its warning and loses its routine, also across a wait", async ({ host, place, needs }) => {
  needs("make");
  needs("gcc");
  const parts = times(40, (at) => `part${at}`);
  for (const part of parts)
    writeFileSync(join(place.dir, `${part}.c`), `void ${part}(void) {${part === "part32" ? " int spare; " : ""}}\n`);
  const rules = `all: part1.o go ${parts.join(".o ")}.o\n%.o: %.c\n\t@echo Building C object $@\n\t@gcc -Wall -c $<\ngo:\n\t@echo half; cat gate\n`;
  writeFileSync(join(place.dir, "Makefile"), rules);
  const { text } = await host();
  const cwd = place.dir;
  await text("run", { command: "mkfifo gate", cwd });
  await text("open", { name: "job", command: "make", until: "half\n", cwd });
  await text("run", { command: ": >gate", cwd });
  expect(await text("wait", { name: "job" })).toMatch(
    /^Building C object part2\.o\n\[… lines 4-32\]\n.*part32\.o\n.*unused variable.*part40\.o\n\[exit 0; the rest: read job lines=4:\d+\]$/s,
  );
});

test("a real test run keeps its failure, its skip and its stack", async ({ place }) => {
  const tests = `for (let at = 0; at < 60; at++)
    require("node:test")("reports error " + at, { skip: at === 6 }, () => require("assert").notEqual(at, 37));`;
  writeFileSync(join(place.dir, "a.test.js"), tests);
  const { stdout } = await place.cli(["run", `${process.execPath} --test`]);
  expect(stdout).toMatch(/error 6 .*SKIP\n\[… lines \d+-\d+\]\n.*error 36 .*\n✖ reports error 37/);
  expect(stdout).toMatch(/37 != 37\n.*a\.test\.js:2:.*\n.*node:.*\n.*node:/);
});

test("two callers each get a digest, and a cancel or a crash in its midst loses nothing", async ({ place }) => {
  job(place, 1, 600_000);
  const [a, b, c] = await Promise.all(["A", "B", "C"].map((owner) => place.connect({ owner })));
  const terminal = await a.open("job", "read; ./job");
  const handles = [terminal, await b.get("job"), await c.get("job")];
  for (const handle of handles) await handle.wait();
  await terminal.press("Enter");
  await terminal.waitForExit({ timeoutMs: 100_000 });
  const { enginePid } = await place.json(["status"]);
  const cancel = new AbortController();
  const waits = handles.map((handle, index) =>
    handle.wait({ digest: true, signal: index === 2 ? cancel.signal : undefined }),
  );
  // Requests are taken in order, so each of those has begun by now.
  await Promise.all(handles.map((handle) => handle.info()));
  cancel.abort();
  waits[2] = waits[2].catch(() => handles[2].wait({ digest: true }));
  process.kill(enginePid, "SIGKILL");
  for (const { output } of await Promise.all(waits)) expect(output).toContain(CAUSE);
});

test("read searches as grep does", async ({ host, place }) => {
  const tools = await host();
  await place.cli(["run", "--name", "a", "seq -f 'Line %g' 30"]);
  const cases = [
    [["--grep", "line 2$"], { grep: "line 2$" }, "[no such lines]"],
    [["-i", "--grep", "line 2$"], { grep: "line 2$", ignoreCase: true }, "2:Line 2"],
    [
      ["--grep", " (1|3|9)$", "-C", "1"],
      { grep: " (1|3|9)$", context: 1 },
      "1:Line 1\n2-Line 2\n3:Line 3\n4-Line 4\n--\n8-Line 8\n9:Line 9\n10-Line 10",
    ],
    [["--tail", "2"], { tail: 2 }, "29:Line 29\n30:Line 30"],
    [["--tail", "2", "--grep", "5$", "--lines", ":20"], { tail: 2, grep: "5$", lines: ":20" }, "5:Line 5\n15:Line 15"],
    [["--digest", "--lines", "3:3"], { digest: true, lines: "3:3" }, "Line 3"],
  ];
  for (const [words, args, expected] of cases) {
    expect((await place.cli(["read", "a", ...words])).stdout).toBe(`${expected}\n`);
    expect(await tools.text("read", { name: "a", ...args })).toBe(expected);
  }
  for (const words of [["-i"], ["-C", "2"], ["--digest", "--grep", "x"], ["--tail", "0"]])
    expect((await place.json(["read", "a", ...words])).error.code).toBe("invalidRequest");
  expect((await place.cli(["read", "a"])).stdout).toMatch(/^Line 1\n/);
});

test.for([
  ["--grep", "^(-|LINE) \\d*7$", "-i", "-C", "2"],
  ["--grep", "7$", "--tail", "90"],
])("a page that is cut says how to get the next (%s)", async (words, { place }) => {
  await place.cli(["run", "--name", "a", "seq -f 'Line %g' 900"]);
  const found = [];
  let text = (await place.cli(["read", "a", ...words, "--max-tokens", "150"])).stdout;
  for (; text; text = await follow(place, text)) found.push(...text.match(/^\d+(?=:)/gm).map(Number));
  expect(found.sort((a, b) => a - b)).toEqual(times(90, (at) => 10 * at - 3));
});

test("a line that is too long names the call that gives all of it", async ({ place }) => {
  await place.cli(["run", "--name", "a", "--pipe", "echo a; head -c 1500000 /dev/zero | tr '\\0' x; echo END; echo b"]);
  for (const words of [
    ["--grep", "x"],
    ["--lines", "2:2"],
  ]) {
    const { stdout } = await place.cli(["read", "a", ...words]);
    expect((await follow(place, stdout)) === `2:${"x".repeat(1_500_000)}END\n`, words[0]).toBe(true);
  }
});

test("text on a full-screen program's screen is found", async ({ terminals, place, needs }) => {
  needs("less");
  const pager = await terminals.open("pager", "echo needle before; seq -f 'needle %g' 200 | less");
  await pager.expect("needle 30");
  expect((await place.cli(["read", "pager", "--grep", "needle (b|7$)"])).stdout).toBe(
    "1:needle before\nscreen row 7:needle 7\n",
  );
});
