import { mkdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { Arrangement } from "../../src/engine/workspace/arrangement.js";
import { panesOf, SIDES } from "../../src/protocol/workspace.js";
import { test } from "./fixture.js";

test("every terminal has a tab in its space's workspace, until it is gone", async ({ terminals, person, place }) => {
  const other = join(place.root, "other");
  mkdirSync(other);
  const dev = await terminals.open("dev", "cat");
  await place.cli(["open", "db", "cat"], { cwd: other });
  await terminals.run("true");
  const names = ({ workspaces, panes, terminals: all }) =>
    workspaces.map(({ name, tabs }) => [
      name,
      ...tabs.map(({ layout }) => all.find(({ terminalId }) => terminalId === panes[layout].terminal).name),
    ]);
  expect(names(await person.now())).toEqual([
    ["work", "dev"],
    ["other", "db"],
  ]);
  await dev.kill();
  expect(names(await person.now())).toEqual([["other", "db"]]);
});

test("a person splits, drags, moves and closes panes, within one workspace", async ({ person, place }) => {
  const tabs = async () => (await person.now()).workspaces[0].tabs;
  const { pane: one } = await person.openPane({});
  const { pane: two } = await person.openPane({ beside: one, side: "up" });
  await person.arrange({ split: (await tabs())[0].layout.id, ratio: 0.25 });
  expect(await tabs()).toMatchObject([
    { activePane: two, layout: { axis: "column", ratio: 0.25, first: two, second: one } },
  ]);
  await person.arrange({ move: two });
  expect(await tabs()).toMatchObject([{ layout: one, activePane: one }, { layout: two }]);
  await person.arrange({ move: one, beside: two, side: "left" });
  expect(await tabs()).toMatchObject([{ layout: { axis: "row", first: one, second: two } }]);

  const { pane: far } = await person.openPane({ cwd: place.home });
  await expect(person.arrange({ move: far, beside: one })).rejects.toMatchObject({ code: "invalidRequest" });
  await expect(person.openPane({ cwd: "/no/such" })).rejects.toMatchObject({ code: "directoryNotFound" });
  await person.arrange({ close: one });
  await expect(person.arrange({ focus: one })).rejects.toMatchObject({ code: "targetNotFound" });
  expect((await person.now()).workspaces).toMatchObject([{ tabs: [{ layout: two }] }, { name: "home" }]);
});

test("any run of changes leaves each pane in one place, and something active everywhere", () => {
  const step = fc.record({ take: fc.boolean(), pick: fc.nat(), side: fc.constantFrom(...SIDES, undefined) });
  const property = fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
    const arrangement = new Arrangement([]);
    const panes = [];
    for (const [index, { take, pick, side }] of steps.entries()) {
      const beside = panes[pick % panes.length];
      if (take && beside) arrangement.take(panes.splice(pick % panes.length, 1)[0]);
      else {
        arrangement.put(`${index}`, side && beside ? { beside, side } : { space: `/${pick % 2}` });
        panes.push(`${index}`);
        if (take) arrangement.bringForward(`${index}`);
      }
      expect(
        arrangement
          .tabs()
          .flatMap(({ layout }) => panesOf(layout))
          .sort(),
      ).toEqual([...panes].sort());
      for (const { tabs, activeTab } of arrangement.workspaces) expect(tabs.map(({ id }) => id)).toContain(activeTab);
      for (const { layout, activePane } of arrangement.tabs()) expect(panesOf(layout)).toContain(activePane);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 50 });
});
