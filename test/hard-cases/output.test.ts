import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { isAlive, test } from "../support/fixture.js";

const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join("");
const logOf = ({ log }) => readFileSync(log, "utf8");
const screenOf = async (terminals, { name }) => (await terminals.get(name)).screen();

test("every byte comes before the exit", async ({ terminals }) => {
  const expected = `${numbers(20000)}END`;
  const runs = Array.from({ length: 60 }, (_, run) =>
    terminals.run("seq 20000; printf END", { pipe: run % 3 === 0, maxTokens: 1e6, timeoutMs: 100_000 }),
  );
  for (const reply of await Promise.all(runs))
    expect([reply.cue, reply.output === expected, logOf(reply) === expected]).toEqual(["exit", true, true]);
});

test.for([true, false])(
  "a leftover process is named, lives on, and ends with kill (pipe: %s)",
  async (pipe, { terminals }) => {
    const reply = await terminals.run("trap '' HUP; sleep 600 & echo hi", { pipe });
    expect(reply).toMatchObject({
      cue: "exit",
      exitCode: 0,
      output: "hi",
      leftovers: [{ command: expect.stringContaining("sleep") }],
    });
    expect(isAlive(reply.leftovers[0].pid)).toBe(true);
    await terminals.killAll();
    expect(isAlive(reply.leftovers[0].pid)).toBe(false);
  },
);

test("a leftover process can go on writing", async ({ terminals }) => {
  const reply = await terminals.run("mkfifo go; (cat go; touch wrote) & echo hi", { pipe: true });
  await terminals.run("echo late >go; until test -e wrote; do sleep .05; done");
  await expect.poll(() => logOf(reply)).toBe("hi\nlate\n");
});

test("a pipe is a real one, in order and without input", async ({ terminals }) => {
  const output = async (command) => (await terminals.run(command, { pipe: true })).output;
  expect(await output("for i in 1 2; do echo o$i; echo e$i >&2; done")).toBe("o1\ne1\no2\ne2");
  expect(await output("echo a; echo b >/dev/stderr; echo c >/dev/stdout")).toBe("a\nb\nc");
  expect(await output("cat; test -t 1 || echo end")).toBe("end");
  expect(await output("printf '\\e[31mred\\e[0m\\n1%%\\r99%%\\n'")).toBe("red\n99%");
  const sleeper = await terminals.get(
    (await terminals.run("echo up; exec sleep 600", { pipe: true, until: "up" })).name,
  );
  await expect(sleeper.send("text")).rejects.toMatchObject({ code: "notATerminal" });
  expect(await sleeper.sendKeys("Ctrl+C")).toMatchObject({ cue: "exit", exitCode: 130 });
});

test.for([100_000, 4000])(
  "long output keeps its head and tail and counts the rest exactly (%i lines)",
  async (count, { terminals }) => {
    const reply = await terminals.run(`echo FIRST; seq ${count}; echo LAST`, { maxTokens: 2000 });
    const whole = `FIRST\n${numbers(count)}LAST\n`;
    const [head, tail] = `${reply.output}\n`.split(/\[….*\n/);
    expect([whole.startsWith(head), whole.endsWith(tail), logOf(reply) === whole]).toEqual([true, true, true]);
    expect([head.slice(0, 5), tail.slice(-5)]).toEqual(["FIRST", "LAST\n"]);
    expect(reply.omitted).toEqual({
      bytes: whole.length - head.length - tail.length,
      lines: count + 2 - (head + tail).split("\n").length + 1,
    });
    expect(reply.output.length).toBeLessThanOrEqual(8000);
  },
);

test("a huge line is cut in the reply, never inside a character, and whole in the log", async ({ terminals }) => {
  const zeros = await terminals.run("printf '%0200000d\\n' 7");
  expect([zeros.output.length <= 20_000, zeros.output.at(-1), logOf(zeros).length]).toEqual([true, "7", 200_001]);
  for (const maxTokens of [1, 50, 51, 52, 53]) {
    const { output } = await terminals.run("printf 'a'; for i in $(seq 2000); do printf '😀'; done", { maxTokens });
    expect(output.isWellFormed() && !output.includes("\ufffd")).toBe(true);
  }
});

test.for([
  ["for i in $(seq 5000); do printf '\\r%d/5000' $i; done", "5000/5000"],
  ["printf 'a\\nb\\n'; for i in $(seq 300); do printf '\\e[2A\\e[2Ka %d\\n\\e[2Kb %d\\n' $i $i; done", "a 300\nb 300"],
  ["printf 'abcdef\\rXY\\n'", "XYcdef"],
  ["printf '\\xe2\\x82'; sleep .2; printf '\\xac\\e[3'; sleep .2; printf '1mX'", "€X"],
  ["printf '\\e(0lqk\\e(B ok'", "┌─┐ ok"],
  ["printf '中✅Z\\e[5GX'", "中✅X"],
])("%s gives what a person would see", async ([command, text], { terminals }) => {
  const reply = await terminals.run(command);
  expect([reply.output, logOf(reply).trimEnd(), await screenOf(terminals, reply)]).toEqual([text, text, text]);
});

test("a line that is redrawn after a reply comes again", async ({ terminals }) => {
  const terminal = await terminals.open(
    "a",
    "stty -echo -icanon; printf 'head\\n> one\\n  two\\n'; read -n1; printf '\\e[2A  one\\n> two\\n'; read -n1",
  );
  expect((await terminal.wait()).output).toBe("head\n> one\n  two");
  expect((await terminal.sendKeys("j")).output).toBe("  one\n> two");
});

test("clearing the screen loses nothing from the log", async ({ terminals }) => {
  const reply = await terminals.run("echo FAIL; printf '\\e[H\\e[2J\\e[3J'; echo ok");
  expect([await screenOf(terminals, reply), logOf(reply), reply.output]).toEqual(["ok", "FAIL\nok\n", "FAIL\nok"]);
});

test("a wrapped line is one line in the log", async ({ terminals }) => {
  const terminal = await terminals.open("a", "printf '%078dNEEDLE\\n' 0", { cols: 80 });
  expect((await terminal.expect("NEEDLE")).screen).toBe(`${"0".repeat(78)}NE\nEDLE`);
  await terminal.waitForExit();
  expect(await terminal.read()).toBe(`${"0".repeat(78)}NEEDLE\n`);
});

test("bytes that are no text become well-formed text", async ({ terminals }) => {
  expect((await terminals.run("printf 'a\\0b\\xffc\\n\\xe2'")).output).toBe("ab\ufffdc\n\ufffd");
});

test("a frame is never seen half drawn", async ({ terminals }) => {
  const terminal = await terminals.open("a", "printf '\\e[?2026hhalf'; sleep .5; printf ' whole\\e[?2026l'; sleep 600");
  const screens = await Promise.all([
    terminal.expect("half").then(({ screen }) => screen),
    terminal.expect("h").then(() => terminal.waitForIdle({ quietMs: 50 })),
  ]);
  expect(screens).toEqual(["half whole", "half whole"]);
});

test("a highlighted row can be told, and a suggestion does not pass for typed text", async ({ terminals, place }) => {
  const menu = await terminals.run("printf 'one\\n\\e[7mtwo\\e[0m\\n'; read", { name: "menu" });
  expect(menu.selected).toEqual(["two"]);
  expect((await place.cli(["screen", "menu"])).stdout).toContain('highlighted: row 2 "two"');
  expect(await terminals.run("printf '\\e[?1049hone\\n\\e[44mtwo\\e[0m\\n'; read")).toMatchObject({
    screen: "one\ntwo",
    highlighted: [1],
  });
  const line = await terminals.run("printf '> gi\\e[2mt status\\e[0m\\e[8D'; read", { name: "line" });
  expect(line).toMatchObject({ prompt: "> gi", output: "" });
  expect((await place.cli(["screen", "line"])).stdout).toMatch(/^> gi\n.*suggested, not typed: "t status"/);
});

test("an endless control string is dropped and counted, and can be interrupted", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  await sh.run("printf '\\e]0;'; head -c 3000000 /dev/zero | tr '\\0' x; touch flooded; yes", { timeoutMs: 0 });
  await terminals.run("until test -e flooded; do sleep .05; done");
  const reply = await sh.sendKeys("Ctrl+C");
  expect(reply).toMatchObject({ cue: "done", exitCode: 130 });
  expect(Number(/(\d+) bytes of a control string were dropped/.exec(reply.output)[1])).toBeGreaterThan(2_900_000);
  expect((await sh.run("echo ok")).output).toBe("ok");
});
