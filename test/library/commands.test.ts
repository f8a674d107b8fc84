import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { eventually, test } from "../support/fixture.js";
import { personAt } from "../support/person.js";

const NOW = { timeoutMs: 0 };
/** A command that lasts until `release()`. */
const HELD = "sh -c 'until [ -e go ]; do sleep .02; done; rm go'";

/** One shell as two owners see it. */
async function share({ place, needs }, shell = "bash", options = {}) {
  place.expectNoFaults();
  const a = await (await place.connect({ owner: "A" })).open("sh", undefined, { shell: needs(shell), ...options });
  const b = await (await place.connect({ owner: "B" })).get("sh");
  await a.wait();
  const release = () => writeFileSync(join(place.dir, "go"), "");
  const ended = (number) => eventually(async () => expect((await a.commands())[number - 1].endedAt).not.toBeNull());
  return { a, b, release, ended };
}

const brief = async (sh) => (await sh.commands()).map(({ command, exitCode, owner }) => [command, exitCode, owner]);
const killEngine = async (place) => process.kill((await place.json(["status"])).enginePid, "SIGKILL");

async function runWhenFree(sh, command) {
  for (;;) {
    const reply = await sh.run(command).catch((error) => expect(error.code).toBe("busy") && undefined);
    if (reply) return reply;
  }
}

describe.for(["bash", "zsh", "fish"])("%s", (shell) => {
  test("each command is a record, however it was given", async ({ place, needs }) => {
    const { a, b } = await share({ place, needs }, shell);
    const began = Date.now();
    expect(await a.run("cd /; echo one; false")).toMatchObject({ commandNumber: 1 });
    await b.send("echo two");
    await a.sendKeys(["Up", "Enter"]);
    await a.run("echo 3\necho 4");
    const { exitCode: refused } = await b.run("echo )");
    await a.send("");
    await a.send("never", { enter: false });
    await a.sendKeys("Ctrl+C");
    await a.send("echo 'never");
    await a.sendKeys("Ctrl+C");
    await a.type("echo typo");
    await a.sendKeys(["Backspace", "Ctrl+L", "e", "Enter"]);
    await b.type("true\nfalse\n");
    expect(await a.run("exit 3")).toMatchObject({ cue: "exit", exitCode: 3, commandNumber: 9 });

    expect(refused).toBeGreaterThan(0);
    expect(await brief(a)).toEqual([
      ["cd /; echo one; false", 1, "A"],
      ["echo two", 0, "B"],
      ["echo two", 0, "A"],
      [expect.stringMatching(/^echo 3\n *echo 4$/), 0, "A"],
      ["echo )", refused, "B"],
      ["echo type", 0, "A"],
      ["true", 0, "B"],
      ["false", 1, "B"],
      ["exit 3", 3, "A"],
    ]);
    const [first, second] = await a.commands();
    expect(first).toMatchObject({ number: 1, cwd: place.dir, endCwd: "/", firstLine: 2, lastLine: 2 });
    expect(second.cwd).toBe("/");
    const times = [began, first.startedAt, first.endedAt, second.startedAt, Date.now()];
    expect(times).toEqual(times.toSorted());
    expect((await a.readCommand(4)).output).toBe("3\n4");
    expect((await a.readCommand(5)).output).toMatch(/error|Unexpected/);
  });

  test.for([
    ["has finished", "echo theirs", { cue: "done", exitCode: 0 }],
    ["is running", "echo theirs; sleep 600", { cue: "timeout" }],
    ["asks", `echo theirs; sh -c 'printf "Go? "; read x'`, { cue: "input", prompt: "Go?" }],
    ["ended the shell", "echo theirs; exit 9", { cue: "exit", exitCode: 9 }],
  ])("a reply is about the caller's command when another's %s", async ([, command, next], { place, needs }) => {
    const { a, b, release } = await share({ place, needs }, shell);
    await a.run(`${HELD}; echo mine; false`, NOW);
    release();
    await b.wait();
    await b.run(`cd /; ${command}`, next.cue === "timeout" ? { until: "theirs" } : {});
    const own = await a.wait({ until: "theirs" });
    expect(own).toMatchObject({ cue: "done", exitCode: 1, cwd: place.dir, output: "mine", met: false });
    expect(own).toMatchObject({ commandNumber: 1, laterCommands: 1 });
    expect(own.sentBy).toBeUndefined();
    const rest = await a.wait(next.cue === "timeout" ? NOW : {});
    expect(rest).toMatchObject({ output: expect.stringMatching(/^theirs/), commandNumber: 2, sentBy: "B", ...next });
  });

  test("a command that starts the moment the shell is free takes nobody's status", async ({ place, needs }) => {
    const { a, b } = await share({ place, needs }, shell);
    for (let round = 0; round < 20; round++) {
      const mine = a.run(`echo begun-${round}; sleep .03; echo mine; false`);
      await eventually(() => expect(readFileSync(a.logs.plain, "utf8")).toContain(`\nbegun-${round}\n`));
      const theirs = await runWhenFree(b, "echo theirs");
      expect(await mine).toMatchObject({ cue: "done", exitCode: 1, output: `begun-${round}\nmine` });
      expect(theirs).toMatchObject({ cue: "done", exitCode: 0, output: expect.stringMatching(/theirs$/) });
      expect(await a.wait()).toMatchObject({ output: "theirs", sentBy: "B" });
    }
  });

  test("a line typed ahead belongs to its sender, and an answer is no command", async ({ place, needs }) => {
    const { a, b, release } = await share({ place, needs }, shell);
    await a.run(`echo held; ${HELD}; sh -c 'read x; exit 4'`, { until: "held" });
    await a.send("an answer", NOW);
    await b.send("sh -c 'exit 5'", NOW);
    await a.send("sh -c 'exit 6'", NOW);
    release();
    expect(await b.wait()).toMatchObject({ cue: "done", exitCode: 5, commandNumber: 2 });
    expect(await a.wait()).toMatchObject({ cue: "done", exitCode: 6, commandNumber: 3 });
    expect((await brief(a)).slice(1)).toEqual([
      ["sh -c 'exit 5'", 5, "B"],
      ["sh -c 'exit 6'", 6, "A"],
    ]);
  });

  test("a command ends with a shell that is killed", async ({ place, needs }) => {
    const { a } = await share({ place, needs }, shell);
    await a.run("echo begun; sleep 600", { until: "begun" });
    expect(await a.commands()).toMatchObject([{ exitCode: null, endedAt: null }]);
    process.kill((await a.info()).pid, "SIGKILL");
    await a.waitForExit();
    expect(await a.commands()).toMatchObject([{ exitCode: 137, signal: "SIGKILL", endedAt: expect.any(Number) }]);
  });
});

test("another's half-typed line, or Ctrl+C at the prompt, changes no status", async ({ place, needs }) => {
  const { a, b, release } = await share({ place, needs });
  for (const keys of [["x", "Ctrl+C"], ["x"]]) {
    await a.run(`${HELD}; (exit 4)`, NOW);
    release();
    await b.wait();
    for (const key of keys) await b.press(key);
    expect(await a.wait()).toMatchObject({ cue: "done", exitCode: 4 });
  }
});

test("a reply says when its output begins with other commands'", async ({ place, needs }) => {
  const { a, b } = await share({ place, needs });
  await b.run("echo theirs");
  await b.run("true");
  expect(await a.run("echo mine")).toMatchObject({ output: "theirs\nmine", commandNumber: 3, earlierCommands: 1 });
});

test("a person's commands are theirs, and do not hide the agent's status", async ({ place, needs }) => {
  const { a, release, ended } = await share({ place, needs });
  await a.run(`${HELD}; (exit 4)`, NOW);
  release();
  await ended(1);
  const person = await personAt(await place.connect(), ["attach", "sh", "--owner", "A"]);
  await person.send("echo by-$((6 * 7))", { until: "by-42\n$" });
  await person.sendKeys("Ctrl+]", NOW);
  await eventually(async () => expect((await place.json(["ls"]))[0].state).toBe("ready"));
  expect(await a.wait()).toMatchObject({ cue: "done", exitCode: 4, output: "" });
  expect(await a.wait()).toMatchObject({ exitCode: 0, sentBy: "a person", output: expect.stringContaining("by-42") });
  expect((await a.commands())[1]).toMatchObject({ command: "echo by-$((6 * 7))", byPerson: true });
});

test("records and an unreported status outlive the engine, and records outlive stop", async ({ place, needs }) => {
  const { a, b, release } = await share({ place, needs });
  await a.run(`${HELD}; echo mine; false`, NOW);
  release();
  await b.wait();
  await eventually(() =>
    expect(readFileSync(`${place.stateDir}/records/${a.paneId}.json`, "utf8")).toContain("endCwd"),
  );
  await b.run("echo theirs");
  const before = await a.commands();
  await killEngine(place);
  expect(await a.commands()).toEqual(before);
  expect(await a.wait()).toMatchObject({ exitCode: 1, output: "mine" });
  await a.run("echo last; sleep 600", { until: "last" });
  await place.cli(["stop", "--force"]);
  expect(await a.commands()).toMatchObject([...before, { number: 3, endedAt: expect.any(Number) }]);
  expect((await a.readCommand(2)).output).toBe("theirs");
});

test("no secret, and nothing that was not echoed, is recorded", async ({ place, needs }) => {
  const { a } = await share({ place, needs }, "bash", { env: { API_TOKEN: "tok_x81Kd02mQz7" } });
  await a.run("true tok_x81Kd02mQz7");
  await a.run("read -s -n 20 -p 'Word: ' word");
  await a.send("hunter-two");
  await a.run("stty -echo");
  await a.run("true unechoed");
  expect((await a.commands()).map(({ command }) => command)).toEqual([
    expect.stringMatching(/^true \*+$/),
    "read -s -n 20 -p 'Word: ' word",
    "stty -echo",
    "",
  ]);
  await place.cli(["stop", "--force"]);
  expect(readFileSync(`${place.stateDir}/records/${a.paneId}.json`, "utf8")).not.toMatch(/x81K|hunter|unechoed/);
});

test("the count of records and their text are bounded, and a trimmed log keeps both", async ({ place, needs }) => {
  vi.stubEnv("TERMCUE_LOG_BYTES", "200000");
  const { a } = await share({ place, needs });
  await a.type(":\n".repeat(1005));
  await eventually(async () => expect((await a.commands()).at(-1).number).toBe(1005));
  await a.run(`: ${"x".repeat(5000)}`);
  await a.run("seq 100000");
  await a.run("echo needle; echo hay");
  const commands = await a.commands();
  expect([commands.length, commands[0].number, commands[0].command]).toEqual([1000, 9, ":"]);
  expect(commands.at(-3).command).toBe(`: ${"x".repeat(997)}…`);
  await expect(a.readCommand(1)).rejects.toMatchObject({ code: "commandNotRecorded" });
  expect((await a.search({ command: 1008, pattern: "needle" })).lines).toMatchObject([{ text: "needle" }]);
});

test.for([
  ["two owners", "B", "kernel"],
  ["one owner's two callers", "A", "kernel"],
  ["two owners on the portable tier", "B", "portable"],
])("%s get their own statuses while engines die", async ([, other, tier], { place, needs }) => {
  if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
  const { a } = await share({ place, needs });
  const b = await (await place.connect({ owner: other })).get("sh");
  let [kills, rounds] = [0, 0];
  const callers = [a, b].map(async (sh, index) => {
    for (let round = 0; kills < 6; round++, rounds++) {
      const exitCode = 10 * (index + 1) + (round % 10);
      expect(await runWhenFree(sh, `(exit ${exitCode})`)).toMatchObject({ cue: "done", exitCode });
    }
  });
  const killing = async () => {
    for (; kills < 6; kills++) await killEngine(place);
  };
  await Promise.all([...callers, killing()]);
  expect((await a.commands()).at(-1).number).toBe(rounds);
});

test("bash keeps records through whatever a script does to its settings", async ({ place, needs }) => {
  const { a } = await share({ place, needs });
  const lines = [
    "PS1='two\\nlines> '",
    "# first\n\necho after",
    "set -u; unset PS1 PS0",
    "unset PROMPT_COMMAND",
    "echo ok",
  ];
  for (const line of lines) await a.run(`${line}; (exit 4)`);
  expect(await brief(a)).toEqual(lines.map((line) => [`${line}; (exit 4)`, 4, "A"]));
  expect([(await a.readCommand(2)).output, (await a.readCommand(5)).output]).toEqual(["after", "ok"]);
});
