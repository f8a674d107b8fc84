import { expect } from "vitest";
import { Viewer } from "../../src/viewer/viewer.js";
import { test } from "../support/fixture.js";

test("a person learns the state and ports of terminals that nobody waits on", async ({ terminals, place, needs }) => {
  needs.that(process.platform === "linux", "the kernel tier");
  const commands = {
    silent: "sleep 1.5; read",
    secret: "read -sp 'Password: '",
    server: [process.execPath, "-e", 'setTimeout(() => net.createServer().listen(0, "127.0.0.1"), 1500)'],
    ended: "true",
    shell: undefined,
  };
  for (const [name, command] of Object.entries(commands)) await terminals.open(name, command);
  await (await terminals.get("secret")).wait();
  const viewer = new Viewer({ stateDir: place.stateDir });
  const wanted =
    "silent input 0 true, secret secret 0 false, server running 1 false, ended exited 0 true, shell ready 0 true";
  let seen = "";
  for await (const overview of viewer.overviews(AbortSignal.timeout(60_000))) {
    seen = overview.terminals
      .map(({ name, state, ports, unreported }) => `${name} ${state} ${ports.length} ${unreported}`)
      .join(", ");
    if (seen === wanted) break;
  }
  viewer.close();
  expect(seen).toBe(wanted);
});
