import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Registry } from "../../src/engine/core/registry.js";
import { AccessControl } from "../../src/engine/supervision/access.js";
import { Origins } from "../../src/engine/supervision/origins.js";
import { REQUESTS } from "../../src/protocol/requests.js";
import { folder, keeper, newTerminal } from "./fixture.js";

const caller = (fields) => ({ pid: 2, owner: "a", durable: true, ...fields });
const CALLERS = {
  script: caller(),
  person: caller({ person: true }),
  agent: caller({ principal: { origin: "one" } }),
  impostor: caller({ principal: { origin: "one" }, person: true }),
  host: caller({ principal: { origin: "one" }, person: true, pid: process.pid }),
  task: caller({ principal: { origin: "one", task: true } }),
  other: caller({ principal: { origin: "two" } }),
};
const OF_ONE = { type: "named", openedBy: { origin: "one" } };

function setUp(kind) {
  rmSync(join(folder.records, "origins.inheritance.json"), { force: true });
  const terminal = newTerminal({ kind });
  const registry = new Registry(folder, keeper, {});
  registry.adopt([terminal]);
  const origin = (id) => [`origin/${id}`, { id, pid: process.pid, grant: "unasked", host: { pid: process.pid } }];
  const origins = new Origins(folder, { keeper, inherited: Object.fromEntries(["one", "two"].map(origin)) }, registry);
  const access = new AccessControl(origins);
  const mayUse = (rule, name) => {
    try {
      access.check(CALLERS[name], rule, terminal);
      return true;
    } catch (error) {
      expect(error.code).toBe("accessDenied");
      return false;
    }
  };
  const allowed = (rule) =>
    Object.keys(CALLERS)
      .filter((name) => mayUse(rule, name))
      .join(" ");
  return { terminal, origins, access, allowed };
}

test.for([
  ["a script's terminal", { type: "named" }, "script person"],
  ["an agent's terminal", OF_ONE, "script person agent impostor host"],
  [
    "one that a task opened",
    { type: "named", openedBy: CALLERS.task.principal },
    "script person agent impostor host task",
  ],
  ["a task", { type: "task", origin: "one", taskId: "t" }, "script person"],
  ["a person's shell", { type: "personalShell" }, "person"],
  ["the terminal that an agent runs in", { type: "agentHost", origin: "one" }, "person"],
])("who may reach %s", ([, kind, expected]) => {
  expect(setUp(kind).allowed("anyone")).toBe(expected);
});

test("inside an agent, only its host speaks for the person, and only at its exec sessions", () => {
  const { allowed } = setUp({ ...OF_ONE, type: "exec" });
  expect(["viewer", "personAtTerminal", "workspace"].map(allowed)).toEqual([
    "person impostor host",
    "person host",
    "person",
  ]);
  expect(setUp(OF_ONE).allowed("personAtTerminal")).toBe("person");
});

test.for([
  ["ended by itself", ({ origins }) => origins.end(origins.get("one")), true],
  ["still runs", () => {}, false],
  ["was dismissed", ({ origins }) => origins.dismiss(origins.get("one")), false],
  [
    "ended after input from outside",
    ({ origins, access, terminal }) => {
      access.check(CALLERS.script, "input", terminal);
      origins.end(origins.get("one"));
    },
    false,
  ],
])("whether a terminal passes on when its agent %s", ([, happen, passes]) => {
  const world = setUp(OF_ONE);
  happen(world);
  expect(world.access.mayReach(CALLERS.other, world.terminal)).toBe(passes);
});

test("the requests that act for the person are closed to agents", () => {
  const withAccess = (rule) => Object.keys(REQUESTS).filter((method) => REQUESTS[method].access === rule);
  expect(withAccess("personAtTerminal")).toEqual(["keys", "control", "signal"]);
  expect(withAccess("workspace")).toEqual(["arrange", "openPane", "restore", "answer", "changeGrant"]);
  expect([{}, { layout: true }].map(REQUESTS.snapshot.access)).toEqual(["viewer", "workspace"]);
});
