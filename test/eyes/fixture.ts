import { Client } from "../../src/client/client.js";
import { test as base } from "../support/fixture.js";

/** Adds a bare client, for calls below the library. Use it after the library has started the engine. */
export const test = base.extend({
  client: async ({ place }, use) => {
    const client = new Client({ owner: "test", durable: true, stateDir: place.stateDir, cwd: place.dir });
    await use(client);
    client.close();
  },
});
