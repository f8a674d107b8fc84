import { expect, test } from "vitest";
import { metadataOf, recordOf } from "../../src/engine/persistence/record-format.js";
import { close, newTerminal, print } from "./fixture.js";

function stagesOf(terminal) {
  const stages = [];
  terminal.events.on("lifecycle", (stage) => stages.push(stage));
  return stages;
}

test("a terminal goes through its stages once each, and takes no event after the last", async () => {
  const terminal = newTerminal({}, 0);
  const stages = stagesOf(terminal);
  await terminal.start({});
  await close(print(terminal, "a")).kill();
  terminal.remove();
  expect(stages).toEqual(["running", "exited", "closed", "removed"]);
  expect(print(terminal, "b").display.text).toBe("a");
});

test("a program that ends before its pid is known stays starting until then", async () => {
  const terminal = newTerminal({}, 0);
  const stages = stagesOf(terminal);
  const started = terminal.start({});
  expect(close(terminal).lifecycle).toBe("starting");
  await started;
  expect(stages).toEqual(["closed"]);
});

test.for([
  [{ type: "named" }, { unnamed: false }],
  [
    { type: "unnamed", endsWith: 7 },
    { unnamed: true, tiedTo: 7 },
  ],
  [
    { type: "exec", openedBy: { origin: "o" }, endsWith: "link" },
    { unnamed: true, exec: true, within: { origin: "o" }, tiedTo: "link" },
  ],
  [
    { type: "task", origin: "o", taskId: "t" },
    { unnamed: false, task: "t", within: { origin: "o", task: true } },
  ],
  [{ type: "personalShell" }, { unnamed: true, personal: true }],
  [
    { type: "agentHost", origin: "o" },
    { unnamed: true, personal: true, within: { origin: "o" } },
  ],
])("the kind %j is stored with the fields of format 1", ([kind, fields]) => {
  const terminal = newTerminal({ kind });
  const stored = JSON.parse(JSON.stringify(recordOf(terminal, "boot")));
  const { kind: _, ...rest } = terminal.spec;
  expect(stored.about).toEqual({ ...rest, ...fields });
  expect(metadataOf(stored).spec).toEqual(terminal.spec);
});
