import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { expect, vi } from "vitest";
import { encodeFrame } from "../../src/protocol/frames.js";
import { eventually, test } from "../support/fixture.js";
import { installCopy } from "../support/install-copy.js";

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

async function rawConnection(place, server = "engine") {
  const socket = connect(join(place.stateDir, `run/${server}.sock`)).on("error", () => {});
  const [greeting] = await once(socket, "data");
  expect(String(greeting)).toMatch(`termcue {"protocol":${server === "keeper" ? 2 : 1},"version":`);
  return socket;
}

test("a flood keeps the start and the newest part of both logs, and says how much went", async ({ place }) => {
  vi.stubEnv("TERMCUE_LOG_BYTES", "1000000");
  const terminal = await (await place.connect()).open("a", "echo FIRST; seq 1500000; echo LAST");
  const reply = await terminal.wait({ timeoutMs: 100_000 });
  expect(reply.output).toMatch(/^FIRST\n1\n.*\n1500000\nLAST$/s);
  const log = readFileSync(terminal.logs.plain, "utf8");
  const [note, missing] = /\n\[termcue: (\d+) bytes of output are missing here\]\n/.exec(log);
  expect(log.length - note.length + Number(missing)).toBe(10_888_896 + 11);
  expect(reply.logIncomplete).toContain(`${missing} bytes were dropped`);
  expect(await terminal.read()).toBe(log);
  for (const path of Object.values(terminal.logs)) {
    expect(statSync(path).size).toBeLessThanOrEqual(1_000_000);
    expect(readFileSync(path, "utf8")).toMatch(/^FIRST.*missing here.*LAST\r?\n$/s);
  }
});

test("the logs together keep to their limit: ended ones go first, then running ones are trimmed", async ({ place }) => {
  vi.stubEnv("TERMCUE_ALL_LOGS_BYTES", "8000000");
  const terminals = await place.connect();
  const oldest = await terminals.run("seq 100000");
  const running = await Promise.all([1, 2, 3].map((name) => terminals.open(`t${name}`, "seq 400000; echo LAST; cat")));
  await Promise.all(running.map((terminal) => terminal.expect("LAST", { timeoutMs: 100_000 })));
  await eventually(() => expect(bytesIn(join(place.stateDir, "logs"))).toBeLessThan(8_000_000));
  expect(existsSync(oldest.log)).toBe(false);
  for (const { logs } of running) expect(readFileSync(logs.plain, "utf8")).toMatch(/^1\n.*LAST\n$/s);
});

test("an ended terminal's logs go after a week, and a running one's stay", async ({ terminals, place }) => {
  const [old, recent, running] = await Promise.all([
    terminals.open("old", "true"),
    terminals.open("recent", "true"),
    terminals.open("running", "cat"),
  ]);
  await Promise.all([old.waitForExit(), recent.waitForExit()]);
  const { enginePid } = await place.json(["status"]);
  for (const [{ logs }, days] of [
    [old, 8],
    [recent, 6],
    [running, 8],
  ]) {
    const then = new Date(Date.now() - days * 86_400_000);
    for (const file of readdirSync(dirname(logs.plain))) utimesSync(join(dirname(logs.plain), file), then, then);
  }
  process.kill(enginePid, "SIGKILL");
  await eventually(async () => expect((await terminals.list()).map(({ name }) => name)).toEqual(["recent", "running"]));
  expect([old, recent, running].map(({ logs }) => existsSync(logs.plain))).toEqual([false, true, true]);
});

test("oversized input, requests and commands are refused before anything is sent", async ({ terminals }) => {
  const terminal = await terminals.open("a", "stty raw; cat");
  for (const call of [
    () => terminal.send("x".repeat(5e6)),
    () => terminal.send("x".repeat(40e6)),
    () => terminals.run(`: ${"x".repeat(200_000)}`),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: "resourceLimit", message: expect.stringContaining("file") });
  }
  expect(await terminal.read()).toBe("");
});

test("a terminal past the limit is refused until one ends", async ({ place }) => {
  const { json } = installCopy(place, "99.0.0", (text) => text.replace("terminals: 1e3", "terminals: 2"));
  for (const name of ["a", "b"]) await json(["open", name, "cat"]);
  expect((await json(["open", "c", "cat"])).error.code).toBe("resourceLimit");
  await json(["press", "a", "Ctrl+D"]);
  expect((await json(["open", "c", "cat"])).cue).toBe("input");
});

test.for(["engine", "keeper"])(
  "malformed frames harm only their own connection to the %s",
  async (server, { terminals, place }) => {
    const terminal = await terminals.open("a", "cat");
    const before = await place.json(["status"]);
    const fatal = [
      Buffer.from("GET / HTTP/1.1\r\n\r\n"),
      Buffer.from("\0\0\0\x02\0\0\0\0{]"),
      encodeFrame(null),
      encodeFrame({ id: 7 }),
    ];
    for (const bytes of fatal) {
      const socket = await rawConnection(place, server);
      socket.write(bytes);
      await once(socket, "close");
    }
    const socket = await rawConnection(place, server);
    socket.write(encodeFrame({ method: "hello", params: { owner: "raw", durable: true } }));
    for (const method of ["constructor", "__proto__", "nothing", "send", "start", "stop"]) {
      for (const params of [undefined, null, 7, { params: {} }]) {
        socket.write(encodeFrame({ id: 1, method, params }));
        expect(String(await once(socket, "data")), method).toMatch(/"code":"(invalidRequest|programsRunning)"/);
      }
    }
    socket.destroy();
    expect((await terminal.send("fine")).output).toBe("fine");
    expect(await place.json(["status"])).toEqual(before);
  },
);

test("a client that never reads holds up nobody, and is dropped", async ({ terminals, place }) => {
  const terminal = await terminals.open("a", "yes $(printf %0200d 0) | head -n 20000; cat");
  await terminal.expect("0");
  const stuck = (await rawConnection(place)).pause();
  stuck.write(encodeFrame({ method: "hello", params: { owner: "stuck", durable: true } }));
  const params = { terminal: { name: "a" }, maxTokens: 1e6 };
  for (let id = 1; id < 200 && !stuck.destroyed; id++) {
    stuck.write(encodeFrame({ id, method: "search", params: { key: `k${id}`, scope: { cwd: place.dir }, params } }));
    expect((await terminal.send(`turn ${id}`, { until: /turn \d+\n/ })).match).toBe(`turn ${id}\n`);
  }
  expect(stuck.destroyed).toBe(true);
});

test("output that is slow to draw loses nothing by taking turns with other terminals", async ({ terminals }) => {
  const other = await terminals.open("other", "cat");
  await other.wait();
  const storm = "printf first; printf '\\ec%.0s' $(seq 40000); printf '\\e[5nlast\\n'";
  const slow = await terminals.open("slow", `stty -echo -icanon; ${storm}; read -rd n a; echo "answer\${a#?}"`);
  const ended = slow.wait({ until: "answer[0", timeoutMs: 110_000 });
  while ((await slow.info()).status === "running") {
    expect((await other.send("turn")).output).toBe("turn");
  }
  expect(await ended).toMatchObject({ cue: "match", output: "first\nlast\nanswer[0" });
});
