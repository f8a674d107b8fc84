import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixture.js";
import { hubIn } from "./driver.js";

test("after `stop` it says so and starts nothing, until a key or another caller does", async ({ place }) => {
  const env = { TERMCUE_HOME: join(place.root, "watched") };
  await place.cli(["open", "app", "cat"], { env });
  const hub = await hubIn(place, { env });
  await hub.enter("The agent has control");
  await place.cli(["stop", "--force"], { env });
  await hub.shows(/termcue has stopped[\s\S]*s start termcue/);
  expect(await place.json(["stop"], { env })).toMatchObject({ stopped: false });

  await hub.press("s");
  await hub.shows("o origins");
  expect(await place.json(["stop", "--force"], { env })).toMatchObject({ stopped: true });
  await hub.shows("s start termcue");
  await place.cli(["open", "later", "cat"], { env });
  await hub.shows(/ later +cat /);
});
