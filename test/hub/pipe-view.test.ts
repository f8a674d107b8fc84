import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { visibleWidth } from "@earendil-works/pi-tui";
import { expect } from "vitest";
import { logRows } from "../../src/hub/text.js";
import { test } from "../support/fixture.js";
import { hubIn } from "./driver.js";

const pipe = async (terminals, command, until) =>
  terminals.get((await terminals.run(command, { pipe: true, until })).name);
const from = (first) => new RegExp(`^.*\n ${first}\n`);

test("it scrolls, pages, stands still while scrolled back, and follows again", async ({ terminals, place }) => {
  const job = await pipe(terminals, "seq 100; until [ -e go ]; do sleep .05; done; seq 101 150; sleep 600", "100");
  const hub = await hubIn(place);
  await hub.enter(/ 100\n The agent's pipe/);
  const moves = [
    ["k", 78],
    ["Up", 77],
    ["j", 78],
    ["Ctrl+U", 56],
    ["PageUp", 34],
    ["Ctrl+D", 56],
    ["g g", 1],
  ];
  for (const [keys, first] of [...moves, ["k Down", 2], ["PageDown", 24]]) {
    await hub.press(...keys.split(" "));
    await hub.shows(from(first));
  }
  writeFileSync(join(place.dir, "go"), "");
  await job.expect("150");
  await hub.press("j");
  await hub.shows(from(25));
  await hub.shows(/Paused.*G follow/);
  await hub.press("G");
  await hub.shows(/ 150\n The agent's pipe/);
  await hub.terminal.resize(60, 12);
  await hub.shows(from(141));
});

test("each of five keys goes back to the list, and i and x signal", async ({ terminals, place }) => {
  const job = await pipe(terminals, "trap 'echo caught' INT; echo up; while :; do sleep 600; done", "up");
  const hub = await hubIn(place);
  for (const key of ["Ctrl+]", "Escape", "q", "h", "Left"]) {
    await hub.enter(/^ up$/m);
    await hub.press(key);
    await hub.shows("Processes");
  }
  await hub.enter(/^ up$/m);
  await hub.press("i");
  await hub.shows(/^ caught$/m);
  await hub.press("x");
  expect(await job.waitForExit()).toMatchObject({ exitCode: 143 });
  await hub.shows(/✗ SIGTERM *\n up\n caught/);
});

test("long lines wrap, tabs line up, and the log is named where scrolling ends", async ({ terminals, place }) => {
  await pipe(terminals, "seq 50000; printf '%0100dEND\\na\\tb\\n中\\tc\\n' 0; sleep 600", "c\n");
  const hub = await hubIn(place);
  await hub.enter(/ 0{78}\n 0{22}END\n a {7}b\n 中 {6}c\n/);
  await hub.press("Home");
  await hub.shows(/^.*\n Earlier output is in\s+\//);
});

test.for(["0", "中", "😀", "e\u0301", "\u0301", "ab "])("a line of %j that fills the log is wrapped whole", (unit) => {
  const line = `${unit.repeat(30_000)}END`;
  const rows = logRows(`${line}\n`, 77);
  expect(rows.join("")).toBe(line);
  expect(Math.max(...rows.map(visibleWidth))).toBeLessThanOrEqual(77);
  expect(logRows(line, 77, 5).join("")).toMatch(/END$/);
});
