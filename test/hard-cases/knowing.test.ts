import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixture.js";

test("set -e ends the shell, with its status and output", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  expect(await sh.run("set -e; ! true")).toMatchObject({ cue: "done", exitCode: 1 });
  expect(await sh.run("echo kept; false")).toMatchObject({ cue: "exit", exitCode: 1, output: "kept" });
});

test("an unfinished command asks for more, and a wrong one is done", async ({ terminals }) => {
  const sh = await terminals.open("sh");
  for (const [start, rest, output] of [
    ['echo "open', 'shut"', "open\nshut"],
    ["if true; then", "echo in; fi", "in"],
  ]) {
    expect(await sh.run(start)).toMatchObject({ cue: "input", prompt: ">", output: "" });
    await expect(sh.run("true")).rejects.toMatchObject({ code: "busy" });
    expect(await sh.send(rest)).toMatchObject({ cue: "done", output });
  }
  expect(await sh.run("fi")).toMatchObject({
    cue: "done",
    exitCode: 2,
    output: expect.stringMatching(/^bash: syntax error/),
  });
});

test("a timeout gives the output so far, and the program lives on", async ({ terminals }) => {
  const terminal = await terminals.open("a", "echo up; sleep 600");
  await terminal.expect("up");
  expect(await terminal.wait({ timeoutMs: 300 })).toMatchObject({ cue: "timeout", output: "up" });
  expect((await terminal.info()).status).toBe("running");
});

test("the kernel tells a prompt from a look-alike", async ({ terminals, needs }) => {
  needs.that(process.platform === "linux", "the kernel tier");
  const [decoy, named, bare] = await Promise.all(
    ["printf 'Loading: '; sleep 1.5; echo ok", "read -p 'Name? ' x", "read x"].map((command) => terminals.run(command)),
  );
  expect(decoy).toMatchObject({ cue: "exit", output: "Loading: ok" });
  expect(named).toMatchObject({ cue: "input", evidence: "kernel", prompt: "Name?" });
  expect(bare).toMatchObject({ cue: "input", evidence: "kernel", prompt: "" });
});

test("a password sent straight after open reaches the program and no log", async ({ terminals, needs }) => {
  const argv = [needs("python3"), "-c", "import getpass; print(len(getpass.getpass()))"];
  expect(await terminals.run(argv)).toMatchObject({ cue: "secret", prompt: "Password:" });
  const terminal = await terminals.open("a", argv);
  expect(await terminal.send("hunter2!")).toMatchObject({ cue: "exit", output: "8" });
  for (const log of Object.values(terminal.logs)) expect(readFileSync(log, "utf8")).not.toContain("hunter2");
});

test("git pages only when a pager is named", async ({ terminals, needs }) => {
  needs("git");
  needs("less");
  const commit = "git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m";
  await terminals.run(`git init -q . && git config core.pager less && for i in $(seq 30); do ${commit} c$i; done`);
  expect(await terminals.run("git log")).toMatchObject({ cue: "exit", output: expect.stringMatching(/c30.*c1$/s) });
  expect((await (await terminals.open("plain", "git log")).wait()).cue).toBe("exit");
  expect((await (await terminals.open("log", "git log", { env: { PAGER: "less" } })).wait()).cue).toBe("input");
});

test.for([false, true])("death by a signal is never 0 (pipe: %s)", async (pipe, { terminals }) => {
  expect(await terminals.run("kill -9 $$", { pipe })).toMatchObject({ cue: "exit", exitCode: 137, signal: "SIGKILL" });
  expect(await terminals.run("kill -PIPE $$", { pipe })).toMatchObject({ exitCode: 141, signal: "SIGPIPE" });
  if (process.platform === "linux")
    expect(await terminals.run("kill -40 $$", { pipe })).toMatchObject({ exitCode: 168, signal: "40" });
});

test.for([undefined, "bash --norc", "sh", "zsh -f"])(
  "expect does not match the echo in %s",
  async (command, { terminals, needs }) => {
    needs(command?.split(" ")[0] ?? "bash");
    const sh = await terminals.open("sh", command, { cols: 30 });
    await sh.send("true");
    const sent = sh.send("sleep .5; echo the real thing | tr a-z A-Z; echo DONE");
    expect((await sent.then(() => sh.expect("DONE"))).screen).toContain("THE REAL THING");
    const again = await sh.send("sleep .5; echo the next thing | tr a-z A-Z; echo DONE", { until: "DONE" });
    expect(again.output).toContain("THE NEXT THING");
  },
);

test("expect does not match the prompt that stood before the input", async ({ terminals, needs }) => {
  const python = await terminals.open("py", [needs("python3"), "-q"]);
  await python.expect(">>> ");
  await python.type("import time; time.sleep(1.5); print(6*7)\n");
  expect((await python.expect(">>> ")).screen).toMatch(/42\n>>>$/);
});
