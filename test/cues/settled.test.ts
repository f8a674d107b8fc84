// The cue `settled`, with real watchers.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";

/** Long enough for a cue that should not come. */
const BRIEF = { timeoutMs: 2000 };
const node = (script) => [process.execPath, "-e", script];
const onKernelTier = (needs) => needs.that(process.platform === "linux", "Linux, which shows watches on files");
const logged = (terminal, text) => eventually(() => expect(readFileSync(terminal.logs.plain, "utf8")).toContain(text));

/** `tail -f` after its first round, and a way to give it another. */
async function follow({ terminals, place, needs }) {
  onKernelTier(needs);
  const file = join(place.dir, "feed");
  writeFileSync(file, "first\n");
  const tail = await terminals.open("tail", ["tail", "-f", file]);
  expect(await tail.wait()).toMatchObject({ cue: "settled", output: "first" });
  return { tail, add: (text) => appendFileSync(file, `${text}\n`) };
}

test("each edit gives its own round, even when an older one is unread", async ({ terminals, place, needs }) => {
  onKernelTier(needs);
  const edit = (text) => writeFileSync(join(place.dir, "a.js"), text);
  edit("console.log('one')");
  const watcher = await terminals.open("dev", [process.execPath, "--watch", "a.js"]);
  expect(await watcher.wait()).toMatchObject({ cue: "settled", output: expect.stringMatching(/one\n.*Completed/) });
  edit("two()");
  expect(await watcher.wait()).toMatchObject({ cue: "settled", output: expect.stringMatching(/two is not.*Failed/s) });
  edit("console.log('three')");
  await logged(watcher, "three");
  await watcher.waitForIdle({ quietMs: 500 });
  edit("console.log('four')");
  expect(await watcher.wait()).toMatchObject({ cue: "settled", output: expect.stringMatching(/three.*four/s) });
});

test("with nothing new a wait times out, and says that the watcher is idle", async ({ terminals, place, needs }) => {
  const { tail, add } = await follow({ terminals, place, needs });
  add("  ");
  expect(await tail.wait(BRIEF)).toMatchObject({ cue: "timeout", doing: { idle: true } });
  const { stdout } = await place.cli(["wait", "tail", "--timeout", "2000"]);
  expect(stdout).toContain("timeout: idle");
  expect(stdout).not.toContain("kill");
});

test("it does not pass for success, or end a wait for something else", async ({ terminals, place, needs }) => {
  const { tail, add } = await follow({ terminals, place, needs });
  add("second");
  expect(await place.cli(["wait", "tail"])).toMatchObject({ status: 124, stdout: expect.stringContaining("settled?") });
  add("third");
  expect(await place.cli(["wait", "tail", "--settled"])).toMatchObject({ status: 0 });
  add("fourth");
  expect(await tail.wait({ until: "fifth", ...BRIEF })).toMatchObject({ cue: "timeout", met: false });
});

test("silent work anywhere in the tree holds it back", async ({ terminals, needs }) => {
  onKernelTier(needs);
  const work = "for (const end = Date.now() + 2000; Date.now() < end; );";
  const child = `child_process.spawn(process.execPath, ["-e", "${work}"], { detached: true })`;
  const script = `fs.watch("."); console.log("building"); ${child}.on("exit", () => console.log("built"))`;
  const watcher = await terminals.open("dev", node(script));
  expect(await watcher.wait()).toMatchObject({ cue: "settled", output: "building\nbuilt" });
});

test.for(["kernel", "portable"])(
  "on the %s tier, a build that sleeps settles only if asked",
  async (tier, { place }) => {
    if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
    const terminals = await place.connect();
    // This leaves an inotify descriptor without a watch.
    const build = await terminals.open("a", node("fs.watch('.').close(); console.log('a'); setTimeout(() => {}, 1e6)"));
    await logged(build, "a");
    const unasked = await build.wait(BRIEF);
    expect([unasked.cue, unasked.doing.idle]).toEqual(["timeout", undefined]);
    const asked = await terminals.open("b", "printf 'Loading: '; sleep 600");
    expect(await asked.wait({ settled: true })).toMatchObject({ cue: "settled", met: true });
  },
);

test("a watcher that acts on a change only after a sleep has not settled", async ({ terminals, place, needs }) => {
  onKernelTier(needs);
  writeFileSync(join(place.dir, "feed"), "");
  const script = "import subprocess, time\nsubprocess.Popen(['tail', '-f', 'feed'])\nprint('changed')\ntime.sleep(0.9)";
  const watcher = await terminals.open("dev", [
    needs("python3"),
    "-c",
    `${script}\nprint('reloaded')\ntime.sleep(600)`,
  ]);
  await logged(watcher, "changed");
  expect(await watcher.wait()).toMatchObject({ cue: "settled", output: "changed\nreloaded" });
});

test("a full screen that animates only its colours after a line is still at work", async ({ terminals }) => {
  const script = `const draw = (text) => process.stdout.write("\\x1b[H\\x1b[K" + text + "\\x1b[3H> ");
    process.stdout.write("\\x1b[?1049h");
    draw("Ready");
    process.stdin.setRawMode(true).on("data", (keys) => {
      if (!keys.includes(13)) return;
      const began = Date.now();
      const timer = setInterval(() => {
        const ms = Date.now() - began;
        draw(ms < 2500 ? "\\x1b[3" + (ms % 8) + "mWorking " + Math.floor(ms / 1000) + "s" : "Answer");
        if (ms >= 2500) clearInterval(timer);
      }, 20);
    })`;
  const agent = await terminals.open("agent", node(script));
  await agent.wait();
  expect(await agent.send("Hello")).toMatchObject({ cue: "input", screen: expect.stringContaining("Answer") });
});

test("run waits out the pauses of a command that watches files, and so does a later wait", async ({ terminals }) => {
  const command = node("fs.watch('.'); console.log('testing'); setTimeout(() => process.exit(3), 3000)");
  expect(await terminals.run(command)).toMatchObject({ cue: "exit", exitCode: 3 });
  const { name } = await terminals.run(command, { timeoutMs: 0 });
  expect(await (await terminals.get(name)).wait()).toMatchObject({ cue: "exit", exitCode: 3 });
});

test("on the portable tier, a running test's name does not end a run, but a question does", async ({ place }) => {
  vi.stubEnv("TERMCUE_PROBE", "portable");
  const terminals = await place.connect();
  expect((await terminals.run("printf 'test_slow '; sleep 2")).cue).toBe("exit");
  expect(await terminals.run("read -p 'Name: '", { timeoutMs: 9000 })).toMatchObject({ cue: "input", prompt: "Name:" });
});

test("in a shell, run gives it after ten seconds, and the next command starts afresh", async ({ terminals, needs }) => {
  onKernelTier(needs);
  const shell = await terminals.open("sh");
  const reply = await shell.run("echo first > feed; tail -f feed");
  expect(reply).toMatchObject({ cue: "settled", output: "first" });
  expect(reply.elapsedMs).toBeGreaterThan(10_000);
  expect((await shell.sendKeys("Ctrl+C")).cue).toBe("done");
  await shell.run("echo building; sleep 2.5", { timeoutMs: 0 });
  expect((await shell.wait()).cue).toBe("done");
});

test("a REPL that watches files still answers with its prompt", async ({ terminals }) => {
  const repl = await terminals.open("js", [process.execPath]);
  await repl.wait();
  const reply = await repl.send("fs.watch('.'); console.log('a'); await timers.promises.setTimeout(1500, 6 * 7)");
  expect(reply).toMatchObject({ cue: "input", output: "a\n42" });
});

test("a server that watches nothing settles after it has logged a request", async ({ terminals, needs }) => {
  needs("lsof");
  const server = await terminals.open("web", [needs("python3"), "-m", "http.server", "--bind", "127.0.0.1", "0"]);
  const { cue, ports } = await server.wait();
  expect(cue).toBe("listening");
  await fetch(`http://127.0.0.1:${ports[0]}/missing`);
  expect(await server.wait()).toMatchObject({ cue: "settled", output: expect.stringContaining("GET /missing") });
});

test("a program in raw mode that prints more and is still again gives a new cue", async ({ terminals }) => {
  const script = `process.stdin.setRawMode(true).resume(); console.log("\\x1b[?25lpid", process.pid);
    process.on("SIGUSR2", () => console.log("rerun"))`;
  const runner = await terminals.open("tests", node(script));
  const { cue, output } = await runner.wait();
  expect(cue).toBe("input");
  process.kill(Number(/\d+/.exec(output)), "SIGUSR2");
  expect(await runner.wait()).toMatchObject({ cue: "input", evidence: "screen", output: "rerun" });
  expect((await runner.wait(BRIEF)).cue).toBe("timeout");
});

test("a watcher's hint about its keys is no prompt, but its question is", async ({ terminals }) => {
  const script = `process.stdin.setRawMode(true).resume(); process.stdout.write(process.pid + "\\nPress w for more.");
    process.on("SIGUSR2", () => process.stdout.write("\\nRename the column? "))`;
  const watcher = await terminals.open("tests", node(script));
  const { output } = await watcher.wait({ settled: true });
  expect((await watcher.wait(BRIEF)).cue).toBe("timeout");
  process.kill(Number.parseInt(output, 10), "SIGUSR2");
  expect(await watcher.wait()).toMatchObject({ cue: "input", prompt: "Rename the column?" });
});

test("two owners that wait at once each get the round", async ({ terminals, place, needs }) => {
  const { tail, add } = await follow({ terminals, place, needs });
  const other = await (await place.connect({ owner: "other" })).get("tail");
  await other.wait({ timeoutMs: 0 });
  const replies = Promise.all([tail.wait(), other.wait()]);
  add("second");
  expect(await replies).toMatchObject(Array(2).fill({ cue: "settled", output: "second" }));
});

test("a cancelled wait leaves the round for the next", async ({ terminals, place, needs }) => {
  const { tail, add } = await follow({ terminals, place, needs });
  const controller = new AbortController();
  const cancelled = expect(tail.wait({ signal: controller.signal })).rejects.toMatchObject({ code: "cancelled" });
  add("second");
  // This process reads no answer until the engine has recorded that it gave one.
  const record = () => readFileSync(`${place.stateDir}/records/${tail.paneId}.json`, "utf8");
  await logged(tail, "second");
  for (const deadline = Date.now() + 30_000; !record().includes('"at":{"offset":13,'); ) {
    expect(Date.now()).toBeLessThan(deadline);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  controller.abort();
  await cancelled;
  expect(await tail.wait()).toMatchObject({ cue: "settled", output: "second" });
});

test("a new engine knows what has settled, and repeats no round", async ({ place }) => {
  const terminals = await place.connect();
  const script = `console.log(process.pid); process.on("SIGUSR2", () => console.log("again")); setTimeout(() => {}, 1e6)`;
  const poller = await terminals.open("poller", node(script));
  const { output: pid } = await poller.wait({ settled: true });
  const { enginePid } = await place.json(["status"]);
  process.kill(enginePid, "SIGKILL");
  await eventually(() => expect(isAlive(enginePid)).toBe(false));
  expect(await poller.wait(BRIEF)).toMatchObject({ cue: "timeout", output: "" });
  process.kill(Number(pid), "SIGUSR2");
  expect(await poller.wait()).toMatchObject({ cue: "settled", output: "again" });
});

test.for([false, true])("older rounds are what is cut (digest: %s)", async (digest, { terminals, place, needs }) => {
  const { tail, add } = await follow({ terminals, place, needs });
  const round = (word, length) => Array.from({ length }, (_, line) => `${word} ${line}`).join("\n");
  add(round("error: old", 500));
  await logged(tail, "old 499");
  await tail.waitForIdle({ quietMs: 2000 });
  add(round("new", 80));
  const reply = await tail.wait({ maxTokens: 200, digest });
  expect(reply).toMatchObject({ cue: "settled", firstLine: 2, gaps: [{ from: 2, to: 501 }], omitted: { lines: 500 } });
  expect(reply.output.split("\n").slice(1).join("\n")).toBe(round("new", 80));

  add(round("error: old", 500));
  await tail.waitForIdle({ quietMs: 2500 });
  add(round("error: new", 500));
  const long = await tail.wait({ maxTokens: 200, digest });
  expect(long.gaps[0]).toEqual({ from: 582, to: 1081 });
  expect(long.output).toContain("error: new 0");
  expect(long.output).not.toContain("old");
});
