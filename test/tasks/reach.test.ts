// Every kind of terminal, for each thing that can become of the agent that opened it, against an agent in each state.
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { BIN } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { personAt } from "../support/person.js";
import { openWorkspace, sh, test } from "./fixture.js";

const PROBE = fileURLToPath(new URL("probe-reach.mjs", import.meta.url));
const reachedIn = (text) => JSON.parse(/reached (\[.*\])/.exec(text)?.[1] ?? JSON.stringify(text));
const EXEC_CALL = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/call", params: { name: "exec_command", arguments: { cmd: "cat", tty: true, login: false } } },
].map((message) => `'${JSON.stringify({ jsonrpc: "2.0", ...message })}'`);

/** An agent, with all that the person can do to it. */
async function startAgent(place, person, options) {
  const agent = await startOrigin(place, options);
  const { id, pane } = await person.until(({ origins }) => origins.find(({ pid }) => pid === agent.pid));
  const answer = async (allow) => {
    await agent.terminal("list");
    await person.answer(
      (await person.until(({ approvals }) => approvals.find(({ origin }) => origin === id))).id,
      allow,
    );
  };
  const steps = {
    ask: () => agent.terminal("list"),
    allow: () => answer(true),
    deny: () => answer(false),
    revoke: () => person.changeGrant(id, "revoke"),
    retry: () => person.changeGrant(id, "retry"),
    forget: () => person.changeGrant(id, "forget"),
    close: () => person.arrange({ close: pane }),
    end: () => agent.end(),
    async die() {
      process.kill(agent.pid, "SIGKILL");
      await person.until(({ origins }) => origins.every((origin) => origin.id !== id));
    },
  };
  const undergo = async (history) => {
    for (const step of history.split(" ").filter(Boolean)) await steps[step]();
  };
  return Object.assign(agent, { undergo });
}

async function openEveryKind(place, person, agent) {
  const host = `(printf '%s\\n' ${EXEC_CALL.join(" ")}; cat) | node ${BIN} mcp --tools exec`;
  const starter = `node ${BIN} open byTask cat; echo opened; exec cat`;
  const [{ task }] = await Promise.all([
    agent.terminal("create-tab", {}, sh(starter)),
    ...["server", "typed", "sent"].map((name) => agent.cli(["open", name, "cat"])),
    agent.cli(["run", "--name", "finished", "echo over"]),
    agent.cli(["open", "host", host]),
    agent.cli(["open", "nesting", `node ${BIN} agent -- cat`]),
    place.cli(["open", "outside", "cat"]),
    person.openPane({}),
  ]);
  await agent.until(task.taskID, ({ text }) => text.includes("opened"));
  await person.type({ name: "typed" }, "hunter2\r");
  await person.handBack({ name: "typed" });
  await place.cli(["send", "sent", "hunter2"]);
  // The exec session has its number, and the agent in "nesting" has registered.
  const all = await person.until(
    ({ terminals, origins }) => origins.length === 2 && terminals.some(({ session }) => session) && terminals,
  );
  const kinds = ["server", "finished", "byTask", "typed", "sent", "nesting", "exec", "task", "outside", "shell"];
  const find = (kind) => all.find(({ name }) => name.replace(/-\d+$/, "") === kind);
  return Object.fromEntries(kinds.map((kind) => [kind, { name: find(kind).name, space: find(kind).space }]));
}

const OWN = ["server", "finished", "byTask", "typed", "sent", "nesting", "exec"];
const LEFT = ["server", "finished", "byTask"];

/** What has happened to an agent that comes for those terminals, and whether it inherits. */
const SEEKERS = {
  "": true,
  ask: true,
  allow: true,
  deny: false,
  "allow revoke": false,
  "deny retry": false,
  "deny retry allow": true,
  forget: false,
  close: false,
};

/** What happens to the agent that opened them, and whether it then leaves them to others. */
test.for([
  ["", false],
  ["retry", false],
  ["retry deny", false],
  ["revoke", false],
  ["forget", false],
  ["close", false],
  ["end", true],
  ["die", true],
  ["retry end", true],
  ["retry deny end", false],
  ["retry deny retry allow end", false],
  ["revoke end", false],
  ["forget end", false],
  ["close end", false],
])(
  "after an agent's history of [%s], others inherit: %s",
  { timeout: 400_000 },
  async ([history, leaves], { place, person }) => {
    place.expectNoFaults();
    const first = await startAgent(place, person, { allow: true });
    const targets = await openEveryKind(place, person, first);
    const probe = () => [process.execPath, PROBE, BIN, JSON.stringify(targets)];
    const reach = async (agent, before = []) => {
      const { stdout, stderr } = await agent.exec([...before, ...probe()]);
      return reachedIn(stdout + stderr);
    };
    const seekers = await Promise.all(
      Object.keys(SEEKERS).map(async (state) => {
        const seeker = await startAgent(place, person);
        await seeker.undergo(state);
        return [state, seeker];
      }),
    );
    await first.undergo(history);
    const lives = !/end|die/.test(history);
    if (lives) {
      await first.cli(["open", "later", "cat"]);
      targets.later = { name: "later", space: place.dir };
      expect(await reach(first)).toEqual([...OWN, "later"]);
    }
    const left = leaves ? LEFT : [];
    const reached = await Promise.all(seekers.map(async ([state, seeker]) => [state, await reach(seeker)]));
    expect(reached).toEqual(Object.entries(SEEKERS).map(([state, inherits]) => [state, inherits ? left : []]));

    process.kill((await place.json(["status"])).enginePid, "SIGKILL");
    const { allow: allowed, deny: denied, forget: forgotten } = Object.fromEntries(seekers);
    const nested = [process.execPath, BIN, "agent", "--"];
    const { task } = await allowed.terminal("create-tab", {}, probe());
    expect(
      await Promise.all([
        reach(allowed),
        reach(allowed, nested),
        allowed.until(task.taskID, (each) => each.task.owner === "finished").then(({ text }) => reachedIn(text)),
        reach(denied),
        reach(denied, nested),
        reach(forgotten, nested),
      ]),
    ).toEqual([left, left, leaves ? ["byTask"] : [], [], [], []]);

    person.close();
    await place.cli(["stop", "--force"]);
    // These end with their host, or are replaced by fresh shells.
    for (const kind of ["exec", "shell", "task"]) delete targets[kind];
    expect([await reach(await startOrigin(place)), await reach(allowed)]).toEqual([left, []]);
  },
);

const refusal = async (agent, ...words) => /\[(\w+)\]/.exec((await agent.cli(words)).stderr)?.[1];

test("denying one agent and forgetting another gives neither the other's shell", async ({ place, person }) => {
  const [first, second] = [await startAgent(place, person), await startAgent(place, person)];
  await first.cli(["open", "sh"]);
  await first.cli(["run", "--in", "sh", "read -sp 'Password: ' password"]);
  await person.type({ name: "sh" }, "hunter2\r");
  await person.handBack({ name: "sh" });
  await second.undergo("deny");
  await first.undergo("forget");
  for (const words of [
    ["read", "sh"],
    ["run", "--in", "sh", "echo $password"],
    ["press", "sh", "Enter"],
    ["ask", "sh"],
    ["open", "sh"],
    ["kill", "sh"],
  ])
    expect(await refusal(second, ...words), words[0]).toBe("accessDenied");
  await second.cli(["kill", "--all"]);
  expect((await second.cli(["screen", "--space", "/elsewhere", "sh"])).stderr).not.toContain(place.dir);
  expect((await first.cli(["run", "--in", "sh", "echo ${#password}"])).stdout).toContain("7\n");
});

test("the first agent to use a terminal that was left takes it over, with what the person then types", async ({
  origin,
  place,
  person,
}) => {
  for (const name of ["sh", "secret", "idle"]) await origin.cli(["open", name]);
  await person.type({ name: "secret" }, "x");
  await origin.end();
  const [heir, other] = [await startAgent(place, person), await startAgent(place, person)];
  expect(await refusal(other, "screen", "sh")).toBeUndefined();
  // That shell still runs inside the agent that ended.
  expect((await heir.cli(["run", "--in", "sh", `node ${BIN} screen secret`])).stdout).toContain("accessDenied");
  expect(await refusal(other, "screen", "sh")).toBe("accessDenied");

  for (const name of ["sh", "idle"]) await person.type({ name }, "x");
  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  expect([await refusal(heir, "screen", "sh"), await refusal(heir, "screen", "idle")]).toEqual([
    undefined,
    "accessDenied",
  ]);
  await heir.end();
  expect(await refusal(other, "screen", "sh")).toBe("accessDenied");
});

test("a terminal passes on again, and a person who only looks does not stop that", async ({
  origin,
  place,
  person,
}) => {
  await origin.cli(["open", "dev", "cat"]);
  await person.type({ name: "dev" }, "\x1b[I");
  await origin.end();
  for (const word of ["second", "third"]) {
    const next = await startOrigin(place);
    expect((await next.cli(["send", "dev", word])).stdout).toContain(word);
    await next.end();
  }
});

test.for(["terminate", "close", "kill"])(
  "an agent in a pane leaves nothing when the person ends it by %s",
  async (how, { terminals, place, person }) => {
    const outer = await personAt(terminals, ["agent", "--", "sh", "-c", `node ${BIN} open dev cat; echo up; exec cat`]);
    await outer.expect(/^up/m);
    const { origins, panes } = await person.now();
    const [{ pane }] = origins;
    const terminal = { name: "agent-1", id: panes[pane].terminal };
    if (how === "terminate") await person.terminate(terminal);
    else if (how === "close") await person.arrange({ close: pane });
    else await person.client.call("kill", { terminal });
    await person.until((snapshot) => snapshot.origins.length === 0);
    expect(await refusal(await startOrigin(place), "screen", "dev")).toMatch(/accessDenied|terminalNotFound/);
  },
);

test("a name is free again once its terminal has ended and no registered agent has it", async ({ place }) => {
  const person = await openWorkspace(place);
  const [first, second] = [await startAgent(place, person), await startAgent(place, person)];
  await first.cli(["open", "db", "read line; echo private"]);
  await first.cli(["open", "live", "cat"]);
  await person.type({ name: "db" }, "hunter2\r");
  await person.until(({ terminals }) => terminals.find(({ name }) => name === "db").status === "exited");
  expect(await refusal(second, "open", "db", "cat")).toBe("accessDenied");
  await first.undergo("forget");
  expect([await refusal(second, "read", "db"), await refusal(second, "open", "live", "cat")]).toEqual([
    "accessDenied",
    "accessDenied",
  ]);
  expect((await second.cli(["open", "db", "echo mine; cat"])).stdout).toContain("mine");
  expect((await second.cli(["read", "db"])).stdout).not.toContain("private");
  person.close();
});
