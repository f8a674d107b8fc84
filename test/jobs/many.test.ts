import { expect } from "vitest";
import { over } from "../remote/fixture.js";
import { startOrigin } from "../support/origin.js";
import { gate, hasEnded, killEngine, test } from "./fixture.js";

test("a wait on several gives the first new cue, and takes nothing from the others", async ({ terminals, place }) => {
  const [a, b] = [gate(place, "a"), gate(place, "b")];
  await terminals.open("a", `echo from a; ${a.held}; exit 3`);
  await terminals.open("b", `echo from b; ${b.held}; read -p "Go? "`);
  const first = terminals.waitAny(["a", "b"]);
  await b.release();
  expect(await first).toMatchObject({ name: "b", cue: "input", output: "from b" });
  expect(await terminals.waitAny(["a", "b"], { timeoutMs: 300 })).toEqual({ cue: "timeout", names: ["a", "b"] });
  await a.release();
  expect(await terminals.waitAny()).toMatchObject({ name: "a", cue: "exit", exitCode: 3, output: "from a" });
  await expect(terminals.waitAny(["a"])).rejects.toMatchObject({ code: "processFinished" });
  await expect(terminals.waitAny(["b", "typo"])).rejects.toMatchObject({ code: "terminalNotFound" });
});

test("a condition holds for any of them", async ({ terminals, place }) => {
  await terminals.open("a", `echo no; ${gate(place, "a").held}`);
  await terminals.open("b", `echo ready; ${gate(place, "b").held}`);
  expect(await terminals.waitAny([], { until: "ready" })).toMatchObject({ name: "b", cue: "match", met: true });
});

test("it outlasts a cancel and an engine, and two owners each get the output", async ({ terminals, place }) => {
  const [job, other] = [gate(place, "job"), await place.connect({ owner: "other" })];
  await terminals.open("idle", gate(place, "idle").held);
  await terminals.open("job", `echo text; ${job.held}; read -p "Go? "`);
  await expect(terminals.waitAny([], { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
    code: "cancelled",
  });
  await expect(other.waitAny()).rejects.toMatchObject({ code: "terminalNotFound" });
  const waits = [terminals, other].map((each) => each.waitAny(["idle", "job"]));
  await killEngine(place);
  await job.release();
  for (const reply of await Promise.all(waits)) expect(reply).toMatchObject({ name: "job", output: "text" });
});

test("jobs start at once, and --all gives each status and exits with the failure", async ({ place }) => {
  const slow = gate(place, "slow");
  expect(await place.cli(["open", "--no-wait", "slow", slow.held])).toMatchObject({
    status: 0,
    stdout: "[slow started. Next: termcue wait slow]\n",
  });
  await place.cli(["open", "sh"]);
  await place.cli(["open", "server", `node -e 'net.createServer().listen(0, "127.0.0.1")'`]);
  await place.cli(["open", "--no-wait", "bad", "echo why; exit 7"]);
  const waiting = place.cli(["wait", "--all"]);
  await slow.release();
  const { status, stdout } = await waiting;
  expect([status, ...stdout.trimEnd().split("\n").sort()]).toEqual([
    7,
    "[all 2 ended; 1 failure; termcue wait bad gives its output]",
    "bad exit 7",
    "slow exit 0",
  ]);
  // The next batch does not inherit that failure, and its output is still there.
  expect(await place.cli(["wait", "--all"])).toMatchObject({ status: 0, stdout: "[no job to wait for]\n" });
  expect((await place.cli(["wait", "bad"])).stdout).toBe("why\n[exit 7]\n");
});

test("--all takes a shell's command for a job, and never exits with 0 while one is unfinished", async ({
  place,
  needs,
}) => {
  needs.that(process.platform === "linux", "the kernel tier");
  const step = gate(place, "step");
  await place.cli(["open", "sh"]);
  await place.cli(["run", "--in", "sh", "--until", "begun", `echo begun; ${step.held}; (exit 4)`]);
  expect(await place.cli(["wait", "--all", "--timeout", "0.2s"])).toMatchObject({
    status: 124,
    stdout: "[timeout: 0 ended; still running: sh]\n",
  });
  await step.release();
  expect(await place.json(["wait", "--all"])).toMatchObject({ ended: [{ name: "sh", cue: "done", exitCode: 4 }] });
  await place.cli(["open", "--no-wait", "asks", 'read -p "Go? "']);
  expect(await place.cli(["wait", "--all"])).toMatchObject({
    status: 124,
    stdout: expect.stringMatching(/^asks waits for input\n\[stopped waiting/),
  });
});

test("the command line and MCP name the terminal", async ({ place, host }) => {
  await place.cli(["open", "--no-wait", "a", gate(place, "a").held]);
  await place.cli(["open", "--no-wait", "b", "echo hi; exit 2"]);
  expect(await place.cli(["wait", "a", "b"])).toMatchObject({ status: 2, stdout: "hi\n[b: exit 2]\n" });
  const { text } = await host();
  await text("open", { name: "c", command: "exit 5", noWait: true, cwd: place.dir });
  expect(await text("wait", { names: ["a", "c"], timeout: "20s" })).toBe("[c: exit 5]");
});

test("it works on another machine", async ({ far }) => {
  const terminals = await over(far.via);
  await terminals.open("a", "exit 1");
  expect(await terminals.waitAll()).toEqual({
    ended: [{ name: "a", cue: "exit", exitCode: 1 }],
    blocked: [],
    running: [],
  });
  await terminals.open("b", "exit 2");
  expect(await terminals.waitAny()).toMatchObject({ name: "b", exitCode: 2 });
});

test("a supervised agent learns nothing of others' terminals, running or killed", async ({ terminals, place }) => {
  await place.cli(["open", "--no-wait", "theirs", "exit 1"]);
  await place.cli(["open", "killed", "echo private; cat"]);
  await place.cli(["kill", "killed"]);
  await hasEnded(terminals, "theirs");
  const agent = await startOrigin(place);
  const codeOf = async (...words) => JSON.parse((await agent.cli([...words, "--json"])).stdout).error?.code;
  expect(await codeOf("wait", "theirs", "theirs")).toBe("accessDenied");
  expect(await codeOf("wait", "--all", "theirs")).toBe("accessDenied");
  expect(await codeOf("restart", "theirs")).toBe("accessDenied");
  for (const words of [["wait"], ["read", "killed"], ["restart", "killed"]])
    expect(await codeOf(...words)).toBe("terminalNotFound");
  expect((await agent.cli(["run", "true"])).stdout).toBe("[exit 0]\n");
});

test("a wait can be for a text to leave the screen", async ({ terminals, place }) => {
  const work = gate(place, "work");
  const app = await terminals.open(
    "app",
    `printf 'Working\\n'; ${work.held}; printf '\\33[A\\33[2Kok\\n'; read -p "Next? "`,
  );
  await app.expect("Working");
  expect(await app.wait({ gone: "Working", timeoutMs: 1300 })).toMatchObject({ cue: "timeout", met: false });
  const waiting = app.wait({ gone: /Work/ });
  await work.release();
  expect(await waiting).toMatchObject({ cue: "match", met: true });
});

test("until does not match what the command line's read has shown, and the reply still has it", async ({
  place,
  terminals,
}) => {
  const edit = gate(place, "edit");
  await place.cli(["open", "--no-wait", "dev", `echo built 1; ${edit.held}; echo built 2; ${gate(place, "end").held}`]);
  const dev = await terminals.get("dev");
  await dev.expect("built 1");
  expect((await place.cli(["read", "dev"])).stdout).toBe("built 1\n");
  const waiting = place.json(["wait", "dev", "--regex", "built \\d"]);
  await edit.release();
  expect(await waiting).toMatchObject({ match: "built 2", output: "built 1\nbuilt 2" });
});

test("times take units, and a wrong argument lists the right ones", async ({ place, host }) => {
  expect((await place.cli(["run", "--timeout", "2m", "--idle", "1h", "true"])).status).toBe(0);
  expect((await place.cli(["run", "--timeout", "soon", "true"])).stderr).toContain('such as 5s or 2m, not "soon"');
  expect((await place.cli(["wait", "--untl", "x"])).stderr).toMatch(/The options are --all, .*--until, /);
  const { text, tools } = await host();
  expect(await text("ls", { every: true })).toContain('no argument "every"; the valid ones are all, cwd');
  for (const name of ["run", "open", "restart", "send", "press", "click", "wait"]) {
    const offered = Object.keys(tools.find((tool) => tool.name === name).inputSchema.properties);
    expect(offered).toEqual(expect.arrayContaining("until regex port url idle exit settled gone timeout".split(" ")));
  }
});
