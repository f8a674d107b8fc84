import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { BIN, eventually, ROOT } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { codeOf, openWorkspace, sh, test } from "./fixture.js";

/** Tries each terminal through the library, MCP and a person's front end, and prints the codes that came of it. */
const INTRUDER = `
import { createRequire } from "node:module";
const require = createRequire(${JSON.stringify(`${ROOT}/`)});
const { connect } = await import(${JSON.stringify(join(ROOT, "dist/index.js"))});
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { stateDir, targets } = JSON.parse(process.argv[2]);
const codes = new Set();
const note = (promise) => promise.then(() => codes.add("allowed"), (error) => codes.add(error.code));
const mcp = new Client({ name: "test", version: "1" });
await mcp.connect(new StdioClientTransport({ command: process.execPath, args: [${JSON.stringify(BIN)}, "mcp"], env: { TERMCUE_HOME: stateDir } }));
for (const { name, space } of targets) {
  const terminals = await connect({ stateDir, space, owner: "cli" });
  await note(terminals.get(name).then((terminal) => terminal.screen()));
  await note(terminals.open(name, "true"));
  if ((await terminals.list()).some((each) => each.name === name)) codes.add("listed");
  if (space === "personal") continue;
  const { content } = await mcp.callTool({ name: "screen", arguments: { name, cwd: space } });
  codes.add(/accessDenied|not this agent's|managed task/.test(content[0].text) ? "accessDenied" : content[0].text);
}
await mcp.close();
console.log([...codes].join());`;

describe.for(["kernel", "portable"])("on the %s tier", (tier) => {
  test("an origin, its tasks and its terminals reach nobody else's, whatever they claim", { timeout: 240_000 }, async ({
    place,
  }) => {
    if (tier === "portable") vi.stubEnv("TERMCUE_PROBE", tier);
    const person = await openWorkspace(place);
    const [origin, other] = [await startOrigin(place, { allow: true }), await startOrigin(place, { allow: true })];
    const shell = await person.openPane({});
    const foreign = (await other.terminal("create-tab", {}, ["/bin/cat"])).task;
    await other.cli(["open", "theirs", "cat"]);
    await place.cli(["open", "dev", "cat"]);
    const targets = (await person.now()).terminals;
    expect(targets).toHaveLength(4);

    for (const task of [
      foreign.taskID,
      foreign.paneID,
      shell.pane,
      (await origin.terminal("list")).workspace.originPaneID,
    ])
      expect(codeOf(await origin.terminal("close", { task }))).toBe("targetNotOwned");
    for (const pane of [foreign.paneID, shell.pane])
      expect(codeOf(await origin.terminal("split", { "anchor-pane": pane }, ["/bin/cat"]))).toBe("targetNotOwned");
    const stolen = await origin.exec(["env", `TERMCUE_ORIGIN=${other.credential}`, "node", BIN, "terminal", "list"]);
    expect(codeOf(JSON.parse(stolen.stdout))).toBe("invalidSession");

    const verbs = [
      ["screen"],
      ["read"],
      ["wait"],
      ["send", "x"],
      ["press", "Enter"],
      ["resize", "80", "24"],
      ["ask"],
      ["export", "x.cast"],
      ["kill"],
    ];
    for (const [index, [verb, ...rest]] of verbs.entries()) {
      const { name, space } = targets[index % targets.length];
      expect((await origin.cli([verb, "--space", space, name, ...rest])).stderr, verb).toContain("accessDenied");
    }
    expect(JSON.parse((await origin.cli(["ls", "--all", "--json"])).stdout)).toEqual([]);
    await origin.cli(["kill", "--all"]);
    expect((await origin.cli(["screen", "--space", "/elsewhere", "theirs"])).stderr).not.toContain(place.dir);

    writeFileSync(join(place.dir, "intruder.mjs"), INTRUDER);
    const bare = `env -i PATH="$PATH" TERMCUE_HOME=${place.stateDir} ${tier === "portable" ? "TERMCUE_PROBE=portable" : ""}`;
    const script = `
      ${bare} node intruder.mjs '${JSON.stringify({ stateDir: place.stateDir, targets: targets.map(({ name, space }) => ({ name, space })) })}'
      for words in "stop --force" "agent --allow -- true"; do ${bare} node ${BIN} $words 2>&1 | grep -o accessDenied; done`;
    writeFileSync(join(place.dir, "try.sh"), script);
    const expected = "accessDenied\naccessDenied\naccessDenied\n";
    expect((await origin.exec(["sh", "try.sh"])).stdout).toBe(expected);
    expect((await origin.cli(["run", "--timeout", "120000", "sh try.sh"])).stdout).toContain(expected);
    const { task } = await origin.terminal("create-tab", {}, ["/bin/sh", "try.sh"]);
    expect((await origin.until(task.taskID, (each) => each.task.owner === "finished")).text).toBe(expected);

    const now = (await person.now()).terminals.filter(({ terminalId }) =>
      targets.some((each) => each.terminalId === terminalId),
    );
    expect(now).toMatchObject(targets.map(({ name, cols }) => ({ name, cols, status: "running" })));
    person.close();
  });
});

test("a process that detaches and drops its environment is still inside", async ({ origin, place, needs }) => {
  needs("setsid");
  await place.cli(["open", "dev", "cat"]);
  const detach = (out) =>
    `setsid -f env -i TERMCUE_HOME=${place.stateDir} sh -c 'while [ ! -e go ]; do /bin/sleep 0.05; done; ${process.execPath} ${BIN} screen dev > ${out} 2>&1' </dev/null >/dev/null 2>&1`;
  await origin.exec(["sh", "-c", detach("from-origin")]);
  const { task } = await origin.terminal("create-tab", {}, sh(`${detach("from-task")}; echo gone; exec cat`));
  await origin.until(task.taskID, ({ text }) => text.includes("gone"));
  writeFileSync(join(place.dir, "go"), "");
  for (const out of ["from-origin", "from-task"])
    await eventually(() => expect(readFileSync(join(place.dir, out), "utf8")).toContain("accessDenied"));
});

test("a task has no credential, cannot use the origin's, and cannot reach a terminal that has it", async ({
  origin,
}) => {
  await origin.cli(["open", "mine"]);
  const script = `echo "[$TERMCUE_ORIGIN]"; node ${BIN} terminal list; TERMCUE_ORIGIN=${origin.credential} node ${BIN} terminal list
    node ${BIN} run --in mine true; node ${BIN} run 'echo own'`;
  const { task } = await origin.terminal("create-tab", {}, sh(script));
  const { text } = await origin.until(task.taskID, (each) => each.task.owner === "finished");
  expect(text).toMatch(/^\[\]\n.*invalidSession.*\n.*invalidSession.*\n.*accessDenied.*\nown\n/);
  // The origin's tools are the origin.
  expect((await origin.cli(["run", "--in", "mine", `node ${BIN} terminal list`])).stdout).toContain(task.taskID);
});

test("a later agent finds the ordinary terminals that an ended one left, and not its tasks", async ({
  origin,
  place,
}) => {
  await origin.cli(["open", "dev", "cat"]);
  await origin.terminal("create-tab", {}, ["/bin/cat"]);
  await origin.end();
  const next = await startOrigin(place, { allow: true });
  expect(JSON.parse((await next.cli(["ls", "--json"])).stdout)).toMatchObject([{ name: "dev" }]);
});

test("inside an origin, attach shows only its own terminals, and returns no control", async ({
  origin,
  person,
  place,
}) => {
  await place.cli(["open", "dev", "cat"]);
  await origin.cli(["open", "mine", "cat"]);
  const mine = { name: "mine" };
  await person.takeControl(mine);
  expect((await origin.cli(["run", `node ${BIN} attach dev`])).stdout).toContain("accessDenied");
  await origin.cli(["open", "view", `node ${BIN} attach mine`, "--until", "ctrl+]"]);
  await origin.cli(["send", "view", "--no-enter", "x"]);
  expect((await origin.cli(["press", "view", "Ctrl+]", "--exit"])).stdout).toContain("accessDenied");
  expect((await person.now()).terminals.find(({ name }) => name === "mine").state).toBe("person");
  expect((await place.json(["screen", "mine"])).screen).toBe("");
});

test("no input arrives after a takeover that it raced", async ({ origin, person, place }) => {
  const created = (await origin.terminal("create-tab", {}, sh("stty raw -echo; printf ready; cat > got"))).task;
  const task = created.taskID;
  const terminal = await person.terminalOf(created);
  const { revision } = (await origin.until(task, ({ text }) => text === "ready")).task;
  const sends = Array.from({ length: 16 }, () => origin.terminal("send-text", { task, revision, text: "a" }));
  await Promise.race(sends);
  await person.type(terminal, "P");
  const codes = (await Promise.all(sends)).map(codeOf);
  await person.type(terminal, ".");
  const taken = codes.filter((code) => code !== "userControlsPane");
  expect(taken).toEqual(taken.map(() => "acknowledged"));
  await eventually(() => expect(readFileSync(join(place.dir, "got"), "utf8")).toBe(`${"a".repeat(taken.length)}P.`));
});

test("input that a busy program has not taken is dropped at a takeover, and its agent is told", async ({
  terminals,
  person,
  place,
}) => {
  const script = "stty raw -echo; printf '\\033[?2004hready'; while [ ! -e go ]; do sleep 0.05; done; cat > got";
  const busy = await terminals.open("busy", script);
  await busy.expect("ready");
  await busy.send(`${"a".repeat(200_000)}\nb`, { timeoutMs: 0 });
  await person.type({ name: "busy" }, "P");
  const { cue, undelivered } = await busy.wait();
  writeFileSync(join(place.dir, "go"), "");
  const got = join(place.dir, "got");
  await eventually(() => expect(existsSync(got) && readFileSync(got, "utf8")).toMatch(/^\x1b\[200~a+\x1b\[201~P$/));
  expect([cue, undelivered + readFileSync(got).length]).toEqual(["user", 200_000 + "\x1b[200~\nb\x1b[201~\rP".length]);
});
