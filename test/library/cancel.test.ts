import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN, eventually, test } from "../support/fixture.js";
import { personAt } from "../support/person.js";

const SEED = Number(process.env.TERMCUE_TEST_SEED ?? 1);
const NOW = { timeoutMs: 0 };

/** Whole numbers below a bound, the same for the same seed. */
function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Blocks this process, so that it cannot read an answer, until the engine has recorded that the call was answered. */
function blockUntilAnswered(place, terminal, start) {
  const record = () => readFileSync(`${place.stateDir}/records/${terminal.paneId}.json`, "utf8");
  const keys = () => record().match(/"key":"[^"]*"/g) ?? [];
  const known = keys();
  const started = start();
  for (const deadline = Date.now() + 30_000; keys().every((key) => known.includes(key)); ) {
    expect(Date.now()).toBeLessThan(deadline);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  return started;
}

/** The engine answers the call before it hears of the cancel. */
async function cancelAnswered(place, terminal, call, meanwhile = () => {}) {
  const controller = new AbortController();
  const answer = blockUntilAnswered(place, terminal, () => call({ signal: controller.signal }));
  meanwhile();
  controller.abort();
  await expect(answer).rejects.toMatchObject({ code: "cancelled" });
}

test.for(["steady", "dying"])(
  "with random cancels, timeouts and owners and a %s engine, each owner gets each line",
  async (engine, { place }) => {
    const lines = 400;
    const owners = await Promise.all(["A", "B", "C"].map((owner) => place.connect({ owner })));
    await owners[0].open("count", `read; for i in $(seq ${lines}); do echo "<$i>"; sleep .005; done`);
    const handles = await Promise.all(owners.map((owner) => owner.get("count")));
    for (const handle of handles) await handle.wait();
    const seen = { A: [], B: [], C: [], read: [] };
    let [cancels, over] = [0, false];

    const keepCalling = async (name, seed, call) => {
      const random = randomFrom(SEED * 100 + seed);
      while (!over) {
        const timeoutMs = random(12);
        const controller = new AbortController();
        const abort = () => controller.abort();
        const answer = call({ timeoutMs, signal: controller.signal });
        [abort, () => setImmediate(abort), () => setTimeout(abort, timeoutMs + random(4)), () => {}][random(4)]();
        try {
          seen[name].push(await answer);
        } catch (error) {
          expect(error.code).toBe("cancelled");
          cancels++;
        }
      }
    };
    const waitOn = (handle) => async (options) => (await handle.wait(options)).output;
    await handles[0].type("\n", { signal: AbortSignal.timeout(50) }).catch(() => {});
    const callers = [
      ...handles.flatMap((handle, index) => [0, 3].map((n) => keepCalling("ABC"[index], index + n, waitOn(handle)))),
      ...[6, 7].map((seed) => keepCalling("read", seed, (options) => handles[0].read(options))),
    ];
    while (engine === "dying" && (await handles[0].info()).status === "running")
      process.kill((await place.json(["status"])).enginePid, "SIGKILL");
    await handles[0].waitForExit({ timeoutMs: 100_000 });
    over = true;
    await Promise.all(callers);
    for (const [index, handle] of handles.entries()) seen["ABC"[index]].push((await handle.wait()).output);
    seen.read.push(await handles[0].read());

    expect(cancels).toBeGreaterThan(20);
    const all = Array.from({ length: lines }, (_, index) => index + 1);
    for (const [name, texts] of Object.entries(seen)) {
      const numbers = (texts.join("\n").match(/\d+/g) ?? []).map(Number).sort((a, b) => a - b);
      expect(numbers, `${name}, seed ${SEED}`).toEqual(all);
    }
  },
);

test("a cancel that comes as the wait times out loses nothing", async ({ terminals }) => {
  for (let round = 0; round < 36; round++) {
    const terminal = await terminals.open("a", "echo IMPORTANT; sleep 30");
    await terminal.expect("IMPORTANT");
    const first = await terminal.wait({ timeoutMs: 20, signal: AbortSignal.timeout(20 + (round % 3)) }).catch(() => {});
    expect((first?.output ?? "") + (await terminal.wait({ timeoutMs: 20 })).output).toBe("IMPORTANT");
    await terminal.kill();
  }
});

test("a cancelled reply gives back the exit and the count of masked secrets", async ({ terminals, place }) => {
  const env = { API_TOKEN: "tok_x81Kd02mQz7" };
  const terminal = await terminals.get((await terminals.run("read; echo $API_TOKEN; exit 3", { env })).name);
  await terminal.press("Enter");
  await cancelAnswered(place, terminal, (options) => terminal.wait(options));
  expect(await terminals.list()).toHaveLength(1);
  expect(await terminal.wait()).toMatchObject({ exitCode: 3, masked: 1, output: expect.stringMatching(/^\*+$/) });
  expect(await terminals.list()).toEqual([]);
});

test("a cancelled reply gives back a port", async ({ terminals, place }) => {
  const server = await terminals.open("a", [process.execPath, "-e", "net.createServer().listen(0, '127.0.0.1')"]);
  await cancelAnswered(place, server, (options) => server.wait(options));
  expect((await server.wait({ timeoutMs: 10_000 })).cue).toBe("listening");
});

test("a cancelled reply gives back a question", async ({ terminals, place }) => {
  const terminal = await terminals.open("a", "read -p 'Go? '");
  await cancelAnswered(place, terminal, (options) => terminal.wait(options));
  expect(await terminal.wait({ until: "never", timeoutMs: 10_000 })).toMatchObject({ cue: "input", prompt: "Go?" });
});

test("a cancelled reply gives back a command's status", async ({ terminals, place }) => {
  const sh = await terminals.open("sh");
  await sh.wait();
  await sh.type("echo mine; false\n");
  await place.cli(["run", "--in", "sh", "echo theirs"]);
  await cancelAnswered(place, sh, (options) => sh.wait(options));
  expect(await sh.wait()).toMatchObject({ exitCode: 1, output: "mine" });
  expect(await sh.wait()).toMatchObject({ exitCode: 0, output: "theirs" });
});

test("a cancelled reply gives back a takeover and the input that it dropped", async ({ terminals, place }) => {
  const terminal = await terminals.open("a", "stty raw -echo; echo up; sleep 600");
  await terminal.expect("up");
  await terminal.send("x".repeat(200_000), NOW);
  const person = await personAt(terminals, ["attach", "a"]);
  await person.sendKeys("y", NOW);
  await eventually(() =>
    expect(readFileSync(`${place.stateDir}/records/${terminal.paneId}.json`, "utf8")).toContain("undelivered"),
  );
  await cancelAnswered(place, terminal, (options) => terminal.wait(options));
  expect(await terminal.wait(NOW)).toMatchObject({ cue: "user", undelivered: expect.any(Number) });
});

test("a cancelled reply does not lift the guard on a password", async ({ terminals, place }) => {
  const terminal = await terminals.open(
    "a",
    "(until [ -e go ]; do sleep .02; done; kill -USR1 $$) & " +
      "trap 'stty echo; echo gone; read -p \"Next? \"' USR1; stty -echo; printf 'Password: '; read",
  );
  expect((await terminal.wait()).cue).toBe("secret");
  writeFileSync(join(place.dir, "go"), "");
  await terminal.expect("Next?");
  await cancelAnswered(place, terminal, (options) => terminal.wait(options));
  await expect(terminal.send("hunter-two")).rejects.toMatchObject({ code: "promptGone" });
});

test("a cancel reaches the next engine if this one dies first", async ({ terminals, place }) => {
  const terminal = await terminals.open("a", "echo kept; read");
  const { enginePid } = await place.json(["status"]);
  const kill = () => process.kill(enginePid, "SIGKILL");
  await cancelAnswered(place, terminal, (options) => terminal.wait(options), kill);
  expect((await terminal.wait()).output).toBe("kept");
});

test.for(["wait", "read"])("a connection that closes on the answer to %s takes nothing", async (verb, { place }) => {
  const [first, second] = [await place.connect({ owner: "A" }), await place.connect({ owner: "A" })];
  const terminal = await first.open("a", "echo kept; read");
  await terminal.expect("kept");
  const answer = blockUntilAnswered(place, terminal, () => terminal[verb]());
  first.close();
  await expect(answer).rejects.toMatchObject({ code: "connectionClosed" });
  const again = await second.get("a");
  await eventually(async () => expect(JSON.stringify(await again[verb]())).toContain("kept"));
});

test.for(["wait", "read"])("`termcue %s` that is killed as it prints takes nothing", async (verb, { place }) => {
  const terminal = await (await place.connect()).open("a", "seq 300000");
  await terminal.waitForExit();
  const child = spawn(process.execPath, [BIN, verb, "a", "--max-tokens", "1000000"], { cwd: place.dir });
  // The output is more than a pipe holds, and nothing takes it.
  await once(child.stdout, "readable");
  child.kill("SIGKILL");
  await once(child, "exit");
  child.stdout.destroy();
  expect((await place.json([verb, "a"])).output).toMatch(/^1\n2\n.*300000\n?$/s);
  expect((await place.json([verb, "a"])).output).toBe("");
});
