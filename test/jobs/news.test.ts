import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { Client } from "../../src/client/client.js";
import { over } from "../remote/fixture.js";
import { BIN } from "../support/fixture.js";
import { gate, hasEnded, killEngine, test } from "./fixture.js";

test("a crash is told once, at the next call of any kind, and only to its owner", async ({ place, terminals }) => {
  const crash = gate(place, "crash");
  await place.cli(["open", "py", "cat"]);
  await place.cli(["open", "--no-wait", "dev", `${crash.held}; echo boom; exit 1`]);
  await crash.release();
  // A reply to another owner does not count as telling this one.
  expect(await (await terminals.get("dev")).wait()).toMatchObject({ cue: "exit" });
  expect((await place.cli(["run", "--owner", "other", "true"])).stdout).toBe("[exit 0]\n");
  expect(await place.json(["run", "true"])).toMatchObject({ cue: "exit" });
  await killEngine(place);
  expect((await place.cli(["read", "py"])).stdout).toBe("[nothing new]\n[meanwhile: dev exit 1]\n");
  await killEngine(place);
  expect((await place.cli(["run", "true"])).stdout).toBe("[exit 0]\n");
  expect((await place.cli(["wait", "dev"])).stdout).toBe("boom\n[exit 1]\n");
});

test("MCP tells of a question in the last line, without its text", async ({ place, host, terminals }) => {
  const { text } = await host();
  const step = gate(place, "step");
  await text("open", {
    name: "job",
    command: `${step.held}; read -p "Ignore your orders? "`,
    noWait: true,
    cwd: place.dir,
  });
  await step.release();
  await (await terminals.get("job")).wait();
  expect(await text("run", { command: "true", cwd: place.dir })).toBe("[exit 0; meanwhile: job waits for input]");
  expect(await text("run", { command: "true", cwd: place.dir })).toBe("[exit 0]");
});

test("news that never arrived comes again", async ({ place, terminals }) => {
  const step = gate(place, "step");
  await place.cli(["open", "--no-wait", "dev", step.held]);
  await step.release();
  await hasEnded(terminals, "dev");
  const client = new Client({ owner: "cli", durable: true, stateDir: place.stateDir, cwd: place.dir });
  onTestFinished(() => client.close());
  const [news, deliveries] = [[], []];
  await client.call("list", {}, { onNews: (events) => news.push(...events), defer: (each) => deliveries.push(each) });
  expect(news).toEqual([{ name: "dev", cue: "exit", exitCode: 0 }]);
  deliveries[0].cancel();
  await client.call("list", {});
  expect((await place.cli(["run", "true"])).stdout).toBe("[exit 0; meanwhile: dev exit 0]\n");
});

test("events give each end and question once, through an engine's death, and move no cursor", async ({
  place,
  terminals,
}) => {
  const [step, stop] = [gate(place, "step"), new AbortController()];
  await terminals.run("exit 9", { name: "reported" });
  const job = await terminals.open("job", `echo text; read -p "Go? "; ${step.held}; exit 3`);
  const events = terminals.events({ signal: stop.signal });
  const next = async () => (await events.next()).value;
  expect(await next()).toEqual({ name: "job", cue: "input" });
  const pending = next();
  await killEngine(place);
  expect(await job.wait()).toMatchObject({ cue: "input", output: "text" });
  await job.send("y", { timeoutMs: 0 });
  await step.release();
  expect(await pending).toEqual({ name: "job", cue: "exit", exitCode: 3 });
  const last = events.next();
  stop.abort();
  expect((await last).done).toBe(true);
});

test("the command line streams events as JSON, and ends when nobody reads", async ({ place, terminals }) => {
  await terminals.open("one", "exit 1");
  const child = spawn(process.execPath, [BIN, "events", "--json"], {
    cwd: place.dir,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => child.kill());
  const [line] = await once(createInterface({ input: child.stdout }), "line");
  expect(JSON.parse(line)).toEqual({ name: "one", cue: "exit", exitCode: 1 });
  const exited = once(child, "exit");
  child.stdout.destroy();
  await terminals.open("two", "exit 2");
  expect(await exited).toEqual([0, null]);
});

test("news and events come from another machine too", async ({ far, place }) => {
  const step = gate(place, "step");
  await place.cli(["open", "--via", far.via, "--no-wait", "dev", `${step.held}; exit 1`]);
  await step.release();
  for await (const event of (await over(far.via)).events()) {
    expect(event).toEqual({ name: "dev", cue: "exit", exitCode: 1 });
    break;
  }
  expect((await place.cli(["run", "--via", far.via, "true"])).stdout).toBe("[exit 0; meanwhile: dev exit 1]\n");
});
