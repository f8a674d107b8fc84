import { expect } from "vitest";
import { execute, test } from "../support/fixture.js";

test("run takes a command as bash -c would", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  for (const command of [
    'echo "a!zz" !!',
    "cat <<E\n\tone\n  two\nE",
    "-x 2>/dev/null || echo dash",
    "^a^b 2>/dev/null; echo caret",
    "echo a\r\necho b\r\n",
    "x='a\n\nb'; echo \"$x\"",
  ]) {
    const { stdout } = await execute("bash", ["-c", ` ${command.replaceAll("\r", "")}`]);
    expect((await sh.run(command)).output, command).toBe(stdout.trimEnd());
  }
  expect((await terminals.run("-x 2>/dev/null || echo dash")).output).toBe("dash");
});

test("indented lines run as written in a REPL that indents by itself", async ({ terminals, needs }) => {
  const ipython = await terminals.open("py", [needs("ipython3"), "--no-banner"]);
  const code =
    "def f(n):\n    if n:\n        return 'yes'\n\n    return 'no'\nfor n in (0, 1):\n    print(f(n).upper())";
  await ipython.wait({ timeoutMs: 100_000 });
  await ipython.send(code);
  await ipython.expect("NO\nYES");
  await ipython.type(`${code.replace("upper", "title")}\n`);
  expect((await ipython.expect("No\nYes")).screen).not.toContain("Error");
});

const reader = (setup, body) => [
  process.execPath,
  "-e",
  `process.stdin.setRawMode(true); ${setup}; process.stdout.write("> "); ${body}`,
];

test("Enter arrives on its own, after the text was read", async ({ terminals }) => {
  const report = `const got = []; let last; process.stdin.on("data", (d) => { got.push(String(d)); const gap = Date.now() - last; last = Date.now();
    if (d.includes(13)) { console.log(JSON.stringify(got), gap >= 100); process.exit() } })`;
  const plain = await terminals.open("a", reader("", report));
  expect((await plain.send("hello there")).output).toContain('["hello there","\\r"]');
  const timed = await terminals.open("b", reader('process.stdout.write("\\x1b[?2004h")', report));
  await timed.wait();
  expect((await timed.send("hello there")).output).toContain('["hello there","\\r"]');
});

test("a line that the terminal would cut is refused before anything is sent", async ({ terminals }) => {
  const terminal = await terminals.open("a", "head -n1 | wc -c");
  await expect(terminal.send("x".repeat(5000))).rejects.toMatchObject({ code: "lineTooLong" });
  await terminal.send("x".repeat(1000), { enter: false });
  await expect(terminal.send("x".repeat(3500))).rejects.toMatchObject({ code: "lineTooLong" });
  await terminal.send("");
  expect((await terminal.waitForExit()).screen).toMatch(/\n *1001$/);
});

test("much input waits for a slow reader, and holds up no other terminal", async ({ terminals }) => {
  const slow = await terminals.open("a", "stty raw -echo; mkfifo go; echo raw; cat go; head -c 200000 | wc -c");
  await slow.expect("raw");
  const sent = slow.send("x".repeat(200_000), { enter: false, until: /\d+\s/ });
  expect((await terminals.run("echo other; : >go")).output).toBe("other");
  expect((await sent).match.trim()).toBe("200000");
  const lines = await terminals.open("b", "stty -echo; head -n 5000 | wc -c");
  expect((await lines.send(`${"y".repeat(39)}\n`.repeat(5000), { until: /\d+\s/ })).match.trim()).toBe("200000");
});

test("Ctrl+C gets past input that nobody reads", async ({ terminals }) => {
  const terminal = await terminals.open("a", "stty -icanon; echo up; exec sleep 600");
  await terminal.expect("up");
  await terminal.send("hello", { timeoutMs: 0 });
  expect(await terminal.sendKeys("Ctrl+C")).toMatchObject({ cue: "exit", exitCode: 130 });
  const stuffed = await terminals.open("b", "stty -icanon -echo; echo up; exec sleep 600");
  await stuffed.expect("up");
  await stuffed.send("x".repeat(500_000), { timeoutMs: 100 });
  expect(await stuffed.sendKeys("Ctrl+C", { timeoutMs: 20_000 })).toMatchObject({ cue: "exit", exitCode: 130 });
});

test("cursor keys follow the program's mode", async ({ terminals, needs }) => {
  const less = await terminals.open("less", `seq 100 | ${needs("less")}`);
  await less.expect("39");
  expect((await less.sendKeys(["Down", "Down"])).screen).toMatch(/^3\n/);
});

test("Escape and the next key are two keys", async ({ terminals }) => {
  const keys =
    'readline.emitKeypressEvents(process.stdin); process.stdin.on("keypress", (_, k) => console.log(k.name === "escape" ? "escape" : (k.meta ? "alt-" : "") + k.name))';
  const terminal = await terminals.open("a", reader("", keys));
  await terminal.wait();
  await terminal.sendKeys(["Escape", "x"], { until: /x\n/ });
  await terminal.sendKeys("Escape", { timeoutMs: 0 });
  await terminal.sendKeys("y", { until: /y\n/ });
  await terminal.press("Escape");
  await terminal.sendKeys("z", { until: /z\n/ });
  expect(await terminal.read()).toBe("> escape\nx\nescape\ny\nescape\nz\n");
});

test("queries are answered exactly once", async ({ terminals }) => {
  expect(
    (await terminals.run(`stty -echo; printf '\\e[3;7H\\e[6n'; read -rd R a; echo "\${a#*[}"`)).output.trim(),
  ).toBe("3;7");
  const ask =
    "stty raw -echo; printf '\\e[c\\e]10;?\\a\\e]11;?\\e\\\\\\e[>q\\e[5n'; read -rd 0 a; IFS= read -rt 1 -d '' b; printf %s \"${a}0$b\" | tr '\\033' E";
  const { output } = await terminals
    .run(ask, { until: "E[0n" })
    .then(async ({ name, cue, output }) =>
      cue === "input" ? (await terminals.get(name)).wait({ until: "E[0n" }) : { output },
    );
  expect(output).toMatch(/^E\[\?1;2cE\]10;rgb:[\da-f/]{14}E\\E\]11;rgb:[\da-f/]{14}E\\EP>\|termcue \S+E\\E\[0n$/);
});

test("typing or resizing while a program exits crashes nothing", async ({ terminals }) => {
  for (let round = 0; round < 30; round++) {
    const terminal = await terminals.open("a", ["true"]);
    const results = await Promise.allSettled([terminal.resize(90, 30), terminal.type("x"), terminal.press("C-c")]);
    for (const { reason } of results) expect(reason?.code ?? "processFinished").toBe("processFinished");
    await terminal.waitForExit();
    await expect(terminal.type("x")).rejects.toMatchObject({ code: "processFinished" });
    await expect(terminal.resize(80, 24)).rejects.toMatchObject({ code: "processFinished" });
  }
});

test("a pattern that backtracks for ever is stopped", async ({ terminals }) => {
  const terminal = await terminals.open("a", `echo ${"a".repeat(40)}!; cat`);
  await terminal.wait();
  await expect(terminal.expect(/^(\w+\s?)+:$/)).rejects.toMatchObject({ code: "patternTooSlow" });
  await expect(terminal.search({ pattern: /^(\w+\s?)+:$/ })).rejects.toMatchObject({ code: "patternTooSlow" });
  expect((await terminal.send("fine")).output).toBe("fine");
});
