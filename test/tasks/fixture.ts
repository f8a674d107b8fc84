import { Viewer } from "../../src/viewer/viewer.js";
import { test as base } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { untilSnapshot } from "../support/person.js";

export const sh = (script) => ["/bin/sh", "-c", script];
export const codeOf = (response) => response.error?.code ?? response.response;

/** A person who has the workspace open, as the page and the hub do. */
export async function openWorkspace(place) {
  await place.connect();
  const viewer = new Viewer({ stateDir: place.stateDir, cwd: place.dir, passive: true });
  const until = (find) => untilSnapshot(viewer, find, { layout: true });
  const now = () => until((snapshot) => snapshot);
  await now();
  return Object.assign(viewer, {
    until,
    now,
    async reply(allow) {
      const question = await until(({ approvals }) => approvals[0]);
      await viewer.answer(question.id, allow);
      return question;
    },
    async terminalOf({ paneID }) {
      return { name: "task", id: (await now()).panes[paneID].terminal };
    },
  });
}

export const test = base.extend({
  /** An origin that was started with --allow. */
  origin: async ({ place }, use) => {
    place.expectNoFaults();
    const origin = await startOrigin(place, { allow: true });
    await use(origin);
    await origin.end();
  },
  person: async ({ place }, use) => {
    const person = await openWorkspace(place);
    await use(person);
    person.close();
  },
});
