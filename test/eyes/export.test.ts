import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { exportCast } from "../../src/render/export.js";
import { StateFolder } from "../../src/store/folders.js";
import { test } from "./fixture.js";

function load(file) {
  const [header, ...events] = readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const times = events.map(([time]) => time);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  expect(times.at(-1)).toBe(header.duration);
  const of = (wanted) => events.filter(([, code]) => code === wanted).map(([, , data]) => data);
  return { header, events, of, output: of("o").join("") };
}

async function finished(terminals, command) {
  const terminal = await terminals.open("job", command);
  await terminal.waitForExit();
  return terminal;
}
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\r\n`).join("");

test("a cast has the pauses, the resizes and whole characters, while running and after", async ({
  terminals,
  place,
}) => {
  const script = String.raw`stty -echo; printf 'a\xe2\x82'; read; sleep .3; printf '\xac\xffb\xe2'`;
  const terminal = await terminals.open("job", script, { cols: 50, rows: 9 });
  await terminal.wait();
  expect(load((await terminal.export("early.cast")).file).output).toBe("a");
  await terminal.resize(60, 12);
  await terminal.send("");
  await terminal.waitForExit();
  const result = await terminal.export();
  expect(result).toMatchObject({ file: join(place.dir, "job.cast"), missingBytes: 0, timingComplete: true });
  const { header, events, output } = load(result.file);
  const timestamp = Math.floor((await terminal.info()).createdAt / 1000);
  expect(header).toMatchObject({ version: 2, width: 50, height: 9, timestamp });
  expect(header.theme.palette).toMatch(/^#[\da-f]{6}(:#[\da-f]{6}){15}$/);
  expect(output).toBe("a€\ufffdb\ufffd");
  expect(events[1].slice(1)).toEqual(["r", "60x12"]);
  expect(events[2][0] - events[1][0]).toBeGreaterThan(0.29);
  expect(statSync(result.file).mode & 0o777).toBe(0o600);
});

test("many pages come out byte for byte", async ({ terminals }) => {
  const terminal = await finished(terminals, "seq 150000 | sed 's/$/€😀/'");
  const { output } = load((await terminal.export()).file);
  expect(output === numbers(150000).replaceAll("\r", "€😀\r")).toBe(true);
});

test("a pipe's lines start at the left, and secrets stay masked", async ({ terminals, place }) => {
  const env = { API_TOKEN: "hunter2hunter2hunter2" };
  await terminals.run("echo a; echo $API_TOKEN # hunter2", { pipe: true, name: "job", env });
  const { file } = await place.json(["export", "job"]);
  expect(load(file).output).toMatch(/^a\r\n\*+\r\n$/);
  expect(readFileSync(file, "utf8")).not.toContain("hunter2");
});

test("a trimmed log says how much is missing, and where", async ({ place }) => {
  vi.stubEnv("TERMCUE_LOG_BYTES", "200000");
  const terminal = await finished(await place.connect(), "seq 200000");
  const { file, missingBytes } = await terminal.export();
  const { output, of } = load(file);
  const note = `termcue: ${missingBytes} bytes of output are missing here`;
  const [head, tail] = output.split(`\x18\x1b[0m\r\n[${note}]\r\n`);
  const all = numbers(200000);
  expect(of("m")).toContain(note);
  expect(head.length * tail.length).toBeGreaterThan(0);
  expect([all.startsWith(head), all.endsWith(tail)]).toEqual([true, true]);
  expect(head.length + missingBytes + tail.length).toBe(all.length);
});

test("an export starts again when the log is trimmed under it", async ({ place, client }) => {
  vi.stubEnv("TERMCUE_LOG_BYTES", "200000");
  const terminal = await (await place.connect()).open("job", "echo first; read; seq 200000");
  await terminal.wait();
  let flood: Promise<unknown> | undefined;
  const ask = async (method, params) => {
    if (params.log === "raw") flood ??= terminal.send("").then(() => terminal.waitForExit());
    await flood;
    return client.call(method, params);
  };
  const { file } = await exportCast(ask, { name: "job" }, place.dir);
  expect(load(file).output).toMatch(/^first\r\n.*are missing here.*\n200000\r\n$/s);
  expect(readdirSync(place.dir)).toEqual(["job.cast"]);
});

test("dropped timing, a clock set back and a log cut short all give a valid cast", async ({ terminals, place }) => {
  const terminal = await terminals.open("job", "printf abcdef; read");
  await terminal.wait();
  await terminal.resize(70, 20);
  const gap = "\n[termcue: 9 bytes of output are missing here]\n";
  const timing = new StateFolder(place.stateDir).logFile(terminal.paneId, "timing");
  writeFileSync(timing, `{"version":1}\n500 o 1\n${gap}400 o 3\n900 o 6\n950 o`);
  truncateSync(terminal.logs.raw, 4);
  const result = await terminal.export();
  expect(result).toMatchObject({ missingBytes: 2, timingComplete: false, durationMs: 900 });
  expect(load(result.file).events.slice(0, 6)).toEqual([
    [0.5, "o", "a"],
    [0.5, "m", expect.stringContaining("timing")],
    [0.5, "r", "70x20"],
    [0.5, "o", "bc"],
    [0.9, "o", "d"],
    [0.9, "m", expect.stringContaining("2 bytes")],
  ]);
});

test("a terminal can be exported after termcue has stopped", async ({ place }) => {
  await place.cli(["run", "--name", "job", "echo kept"]);
  await place.cli(["stop"]);
  expect(load((await place.json(["export", "job"])).file).output).toBe("kept\r\n");
});

test("a name never leads out of the folder, and a failure replaces nothing", async ({ terminals, place }) => {
  const terminal = await terminals.open("../a b", "echo hi");
  await terminal.waitForExit();
  const { file } = await terminal.export();
  expect(file).toBe(join(place.dir, "_._a_b.cast"));
  writeFileSync(file, "mine");
  await expect(terminal.export()).rejects.toMatchObject({ code: "fileUnwritable" });
  rmSync(terminal.logs.raw);
  await expect(terminal.export(file)).rejects.toMatchObject({ code: "stateFolderUnusable" });
  expect((await place.json(["export", "nobody"])).error.code).toBe("terminalNotFound");
  expect([readdirSync(place.dir), readFileSync(file, "utf8")]).toEqual([["_._a_b.cast"], "mine"]);
});
