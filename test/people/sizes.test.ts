// The size that a terminal gets back when its viewers leave.
import { expect } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";
import { personAt } from "../support/person.js";

const OWN = { cols: 150, rows: 50 };

const hasSize = (app, size) => eventually(async () => expect(await app.info()).toMatchObject(size));

/** Attaches from a window of this size. Its last row is the status line. */
async function viewerOf(terminals, app, name, cols, rows) {
  const person = await personAt(terminals, ["attach", "app"], { name, cols, rows });
  const size = { cols, rows: rows - 1 };
  await hasSize(app, size);
  const leave = async () => {
    await person.sendKeys("Ctrl+]", { timeoutMs: 0 });
    await person.waitForExit();
  };
  return { person, size, leave };
}

async function killEngine(place) {
  const { enginePid } = await place.json(["status"]);
  process.kill(enginePid, "SIGKILL");
  await eventually(() => expect(isAlive(enginePid)).toBe(false));
}

test.for(["first", "second"])(
  "of two viewers the %s leaves first, and the other's size holds",
  async (who, { terminals }) => {
    const app = await terminals.open("app", "cat", OWN);
    const both = [await viewerOf(terminals, app, "first", 80, 24), await viewerOf(terminals, app, "second", 100, 30)];
    const [leaving, staying] = who === "first" ? both : both.reverse();
    await leaving.leave();
    expect(await app.info()).toMatchObject(staying.size);
    await staying.leave();
    expect(await app.info()).toMatchObject(OWN);
  },
);

test("the size comes back although the engine was killed between fit and unfit", async ({ terminals, place }) => {
  const app = await terminals.open("app", "cat", OWN);
  const viewer = await viewerOf(terminals, app, "person", 80, 24);
  await killEngine(place);
  expect(await app.info()).toMatchObject(viewer.size);
  await viewer.leave();
  expect(await app.info()).toMatchObject(OWN);
});

test("a new engine learns of a viewer's fit, and gives the size back when that viewer is killed", async ({
  terminals,
  place,
}) => {
  const app = await terminals.open("app", "cat", OWN);
  const { person } = await viewerOf(terminals, app, "person", 80, 24);
  await killEngine(place);
  // Each echo takes a round trip, so the viewer has reconnected and sent its fit by the second.
  for (const word of ["one", "two"]) await person.send(word, { until: `${word}\n${word}` });
  process.kill((await person.info()).pid, "SIGKILL");
  await hasSize(app, OWN);
});

test("the size comes back when a viewer and the engine are killed together", async ({ terminals, place }) => {
  const app = await terminals.open("app", "cat", OWN);
  const { person } = await viewerOf(terminals, app, "person", 80, 24);
  const [{ pid }, { enginePid }] = [await person.info(), await place.json(["status"])];
  process.kill(enginePid, "SIGSTOP");
  for (const each of [pid, enginePid]) process.kill(each, "SIGKILL");
  await hasSize(app, OWN);
});
