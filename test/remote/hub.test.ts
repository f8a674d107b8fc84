import { join } from "node:path";
import { expect } from "vitest";
import { hubIn } from "../hub/driver.js";
import { eventually, isAlive } from "../support/fixture.js";
import { personAt } from "../support/person.js";
import { script, test, wireTo } from "./fixture.js";

test("the hub shows several machines, and stays usable while one is down", async ({ machine, place, terminals }) => {
  const [one, two] = [machine("one"), machine("two")];
  const wire = await wireTo(two);
  const toTwo = script(join(place.root, "wire-two"), `exec ${wire.via}`);
  await one.cli("open", "first", "cat");
  await two.cli("open", "second", "cat");
  await terminals.open("own", "sleep 600");
  const vias = `--via '' --via ${one.via} --via ${toTwo} --via 'echo no route >&2; false'`;
  const hub = await hubIn(place, { script: `exec "$@" ${vias}`, cols: 200 });
  for (const row of [
    /own +here +sleep/,
    /first +\S+to-one +cat/,
    /second +\S+wire-two +cat/,
    /✗ echo .*It said: no route/,
  ])
    await hub.shows(row);

  wire.broken = true;
  wire.cut();
  await hub.shows(/\? unreachable +second/);
  await hub.press("Home", "j");
  await hub.selects("first");
  await hub.enter("The agent has control");
  await hub.type("typed afar\n");
  await hub.shows(/typed afar\n.*typed afar/);
  await hub.press("Control+]");
  await hub.selects("first");
  await hub.press("n");
  await hub.shows("Your shell");
  await hub.type("echo home=$HOME\n");
  await hub.shows(`home=${one.home}`);
  await hub.press("Control+]");

  wire.broken = false;
  await hub.shows(/wants input +second/);
  await two.cli("stop", "--force");
  await hub.shows(/✗ \S+wire-two: termcue is not running there/);
  await hub.lacks(/second +\S+wire-two/);
  await hub.press("q");
  await hub.terminal.waitForExit();
  await eventually(() => expect([...one.bridges(), ...two.bridges()].filter(isAlive)).toEqual([]));
});

test("a question from another machine is answered there", async ({ far, place }) => {
  const hub = await hubIn(place, { script: `exec "$@" --via ${far.via}`, cols: 120 });
  const asking = "until termcue terminal list; do sleep 0.2; done";
  const agent = far.cli("agent", "--", "sh", "-c", asking);
  await hub.shows(`Machine: ${far.via}`);
  await hub.choose("Allow");
  expect((await agent).stdout).toContain('"response":"list"');
});

test("a hub that reaches no machine fails with the cause", async ({ terminals }) => {
  const hub = await personAt(terminals, ["hub", "--via", "false"], {
    script: '"$@"; echo "status $? ctrl+]"',
    cols: 200,
  });
  expect((await hub.waitForExit()).screen).toMatch(/\[linkFailed\]\nstatus 125/);
});

test("a pane is fitted again when its machine's link comes back", async ({ far, place }) => {
  const wire = await wireTo(far);
  const via = script(join(place.root, "wire"), `exec ${wire.via}`);
  await far.cli(
    "open",
    "app",
    "--cols",
    "150",
    "--rows",
    "50",
    "--timeout",
    "0",
    "while sleep 0.3; do stty size; done",
  );
  const hasSize = (size) =>
    eventually(async () => expect((await far.cli("screen", "app")).stdout.match(/^\d+ \d+$/gm).at(-1)).toBe(size));
  const hub = await hubIn(place, { script: `exec "$@" --via ${via}` });
  await hub.enter("22 80");

  wire.broken = true;
  wire.cut();
  await hasSize("50 150");
  wire.broken = false;
  await hasSize("22 80");
  await far.cli("send", "app", "afterwards", "--timeout", "0");
  await hub.shows("afterwards");
});
