import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixture.js";

test("type and press give the screen at the next cue", async ({ terminals, needs }) => {
  const python = await terminals.open("py", [needs("python3"), "-q"]);
  expect(await python.type("6*7")).toBe(">>> 6*7");
  expect(await python.press("Enter")).toBe(">>> 6*7\n42\n>>>");
  expect(await python.type("a = 1\na + 1\n")).toMatch(/>>> a = 1\n>>> a \+ 1\n2\n>>>$/);
  expect(await python.press("arrowup")).toMatch(/>>> a \+ 1$/);
  expect(await python.press("C-c")).toMatch(/KeyboardInterrupt\n>>>$/);
});

test("type does not reject while a program stays busy", async ({ terminals }) => {
  const [quiet, loud] = await Promise.all([
    terminals.open("a", "sleep 600"),
    terminals.open("b", "while sleep .1; do echo x; done"),
  ]);
  const screens = await Promise.all([quiet.type("hello"), loud.type("hello")]);
  expect(screens).toEqual(["hello", expect.stringContaining("x")]);
});

test("read has one cursor for all callers, apart from replies", async ({ terminals, place }) => {
  const mine = await terminals.open("a", "echo one; read; clear; echo two; read");
  const theirs = await (await place.connect({ owner: "other" })).get("a");
  expect((await mine.wait()).output).toBe("one");
  expect([await theirs.read(), await mine.read()]).toEqual(["one\n", ""]);
  await mine.send("go");
  expect(await mine.read()).toBe("go\ntwo\n");
});

test("read gives all of a long log", async ({ terminals }) => {
  const terminal = await terminals.open("a", "yes '€ and some more text to fill the line' | head -n 500000");
  await terminal.waitForExit({ timeoutMs: 100_000 });
  expect((await terminal.read()) === "€ and some more text to fill the line\n".repeat(500_000)).toBe(true);
});

test("expect tells which pattern came first, and fails with the screen", async ({ terminals }) => {
  const terminal = await terminals.open("a", "echo 'Error 42'; read -p 'again? '; echo bye");
  await terminal.wait();
  const pattern = /error (\d+)/i;
  expect(await terminal.expect(["again?", pattern])).toEqual({
    index: 1,
    pattern,
    match: "Error 42",
    screen: "Error 42\nagain?",
  });
  await expect(terminal.expect("never", { timeoutMs: 50 })).rejects.toMatchObject({
    code: "timeout",
    screen: "Error 42\nagain?",
  });
  await terminal.type("\n");
  await expect(terminal.expect("Error")).rejects.toMatchObject({
    code: "processFinished",
    screen: expect.stringContaining("bye"),
  });
  expect((await terminal.expect("bye")).match).toBe("bye");
});

test("expect finds what came long before the call, and what a full-screen program shows", async ({ terminals }) => {
  const flood = await terminals.open("a", "echo EARLY; seq 600000; echo LATE");
  await flood.waitForExit();
  for (const pattern of ["EARLY", /^299999\n300000$/m, "LATE"]) await flood.expect(pattern);
  await expect(flood.expect(/^[^E5]/)).rejects.toMatchObject({ code: "processFinished" });
  const full = await terminals.open("b", "printf '\\e[?1049h\\e[5;5HMENU'; read");
  expect((await full.expect("MENU")).screen).toBe("\n\n\n\n    MENU");
});

test("waitForIdle waits for silence", async ({ terminals }) => {
  const terminal = await terminals.open("a", "seq 3; read; while :; do echo x; done");
  await terminal.wait();
  expect(await terminal.waitForIdle({ quietMs: 100 })).toBe("1\n2\n3");
  await terminal.send("", { until: "x" });
  await expect(terminal.waitForIdle({ quietMs: 20_000, timeoutMs: 200 })).rejects.toMatchObject({ code: "timeout" });
});

test("resize reaches the program and the screen, and the timing file records it", async ({ terminals }) => {
  const terminal = await terminals.open("a", "read; stty size; printf '%030d' 0");
  await terminal.resize(20, 10);
  await terminal.send("");
  expect(await terminal.screen()).toBe(`\n10 20\n${"0".repeat(20)}\n${"0".repeat(10)}`);
  const [head, ...entries] = readFileSync(join(dirname(terminal.logs.raw), "timing.log"), "utf8").split("\n");
  expect(JSON.parse(head)).toMatchObject({ version: 1, cols: 120, rows: 40 });
  expect(entries[0]).toMatch(/^\d+ r 20 10$/);
  expect(entries).toContainEqual(expect.stringMatching(new RegExp(` o ${readFileSync(terminal.logs.raw).length}$`)));
});

test("search gives numbered lines within a budget", async ({ terminals }) => {
  const terminal = await terminals.open("a", "seq 300000; printf '%01000000d needle' 0");
  await terminal.waitForExit();
  expect((await terminal.search({ pattern: /^2999\d9$/, from: 299980 })).lines).toEqual([
    { number: 299989, text: "299989" },
    { number: 299999, text: "299999" },
  ]);
  expect((await terminal.search({ pattern: /1\s2/ })).lines).toEqual([]);
  const cut = await terminal.search({ from: 11, to: 1010, maxTokens: 25 });
  expect([cut.lines[0].text, cut.lines.length + cut.more]).toEqual(["11", 1000]);
  expect((await terminal.search({ pattern: "needle" })).lines).toEqual([
    { number: 300001, text: expect.stringMatching(/^…0+ needle$/), fullLength: expect.any(Number) },
  ]);
});

test("search cuts no character and miscounts no line, wherever its blocks end", async ({ terminals }) => {
  const script = `for (const lead of ["", "a", "ab", "abc"]) console.log(lead + "😀".repeat(300000));
    for (let n = 5; n <= 200000; n++) console.log(n + " é漢")`;
  await terminals.run([process.execPath, "-e", script], { name: "a", pipe: true });
  const terminal = await terminals.get("a");
  expect(await terminal.search({ pattern: "\ufffd" })).toMatchObject({ lines: [], more: 0 });
  const all = await terminal.search({ pattern: /^\d+ é漢$/ });
  expect(all.lines.length + all.more).toBe(199996);
  expect((await terminal.search({ pattern: /^\d+0000 / })).lines).toEqual(
    Array.from({ length: 20 }, (_, index) => ({ number: (index + 1) * 10000, text: `${index + 1}0000 é漢` })),
  );
});

test("every wait takes an abort signal", async ({ terminals }) => {
  const terminal = await terminals.open("a", "while :; do echo; sleep .05; done");
  const controller = new AbortController();
  const options = { signal: controller.signal };
  const waits = [
    ...[terminal.wait(options), terminal.expect("never", options), terminal.waitForExit(options)],
    ...[terminal.waitForIdle({ ...options, quietMs: 20_000 }), terminal.waitForPort(1, options)],
    ...[terminal.waitForUrl("http://127.0.0.1:1/", options), terminals.run("sleep 600", options)],
  ].map((wait) => wait.catch((error) => error.code));
  await terminal.info();
  controller.abort();
  expect(await Promise.all(waits)).toEqual(waits.map(() => "cancelled"));
  await expect(terminal.send("unsent", options)).rejects.toMatchObject({ code: "cancelled" });
  expect((await terminal.info()).status).toBe("running");
});
