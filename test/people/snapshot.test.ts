import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { Viewer } from "../../src/viewer/viewer.js";
import { eventually, test } from "../support/fixture.js";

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
  const wanted =
    "silent input 0 true, secret secret 0 false, server running 1 false, ended exited 0 true, shell ready 0 true";
  const { updates } = subscribeTo({ stateDir: place.stateDir });
  const describe = ({ name, state, ports, unreported }) => `${name} ${state} ${ports.length} ${unreported}`;
  await eventually(() => expect(updates.at(-1).snapshot.terminals.map(describe).join(", ")).toBe(wanted));
});

test("a subscription says when termcue is stopped, starts nothing, and comes back by itself", async ({ place }) => {
  const { updates } = subscribeTo({ stateDir: place.stateDir });
  const last = () => updates.at(-1);
  await eventually(() => expect(updates.length).toBeGreaterThan(1));
  expect(new Set(updates.map(({ state }) => state))).toEqual(new Set(["stopped"]));

  await place.cli(["open", "app", "cat"]);
  await eventually(() =>
    expect(last()).toMatchObject({ state: "connected", snapshot: { terminals: [{ name: "app" }] } }),
  );
  await place.cli(["stop", "--force"]);
  await eventually(() => expect(last()).toEqual({ state: "stopped" }));
  expect(await place.json(["stop"])).toMatchObject({ stopped: false });
});

test("a subscription gives the error of a machine that is down, and tries again when it is told to", async ({
  place,
}) => {
  const via = "echo 'Permission denied (publickey).' >&2; false";
  const { updates, subscription } = subscribeTo({ stateDir: place.stateDir, via });
  await eventually(() => expect(updates).toMatchObject([{ state: "unreachable", error: { code: "loginFailed" } }]));
  // Any other failure would have been tried again by now.
  await delay(1500);
  expect(updates).toHaveLength(1);
  subscription.retryNow();
  await vi.waitFor(() => expect(updates).toHaveLength(2), { timeout: 30_000 });
});

function subscribeTo(options) {
  const viewer = new Viewer({ ...options, passive: true });
  const updates = [];
  const subscription = viewer.subscribe({}, (update) => updates.push(update));
  onTestFinished(() => {
    subscription.close();
    viewer.close();
  });
  return { updates, subscription };
}
