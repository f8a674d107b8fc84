import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { execute, ROOT, test } from "../support/fixture.js";

/** The word with which the traced caller marks the end of start-up, as a path that it looks up. */
const STARTED = "/termcue-has-started";

/** Uses each part that reads /proc on the kernel tier: a cue, a caller's identity, ports, a timeout's report and kill. */
const CALLER = `
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { connect } from ${JSON.stringify(join(ROOT, "dist/index.js"))};

const cli = (...args) => execFileSync(process.execPath, [${JSON.stringify(join(ROOT, "dist/bin.cjs"))}, ...args]);
const terminals = await connect();
existsSync("${STARTED}");
const status = JSON.parse(cli("status", "--json"));
try {
  const asking = await terminals.open("asking", "read -p 'Name? ' x; sleep 600 & sleep 600");
  const serving = await terminals.open("serving", ["node", "-e", "net.createServer().listen(0, '127.0.0.1')"]);
  const replies = [await asking.wait(), await asking.send("x", { timeoutMs: 300 }), await serving.wait()];
  await terminals.killOwn();
  console.log(JSON.stringify({ ...status, cues: replies.map(({ cue }) => cue), left: await terminals.list() }));
} finally {
  cli("stop", "--force");
}`;

/** The paths under /proc that the keeper and the engine named in any system call, on any of their threads. */
async function trace({ place, needs }, env) {
  const [script, log] = [join(place.root, "caller.mjs"), join(place.root, "trace")];
  needs("lsof");
  writeFileSync(script, CALLER);
  const options = ["-f", "--seccomp-bpf", "-qq", "-e", "trace=%file,clone,clone3", "-e", "signal=none", "-o", log];
  const ran = await execute(needs("strace"), [...options, process.execPath, script], {
    cwd: place.dir,
    env: { ...process.env, ...env },
  });
  expect(ran).toMatchObject({ status: 0, stderr: "" });
  const { keeperPid, enginePid, tier, cues, left } = JSON.parse(ran.stdout);
  expect({ cues, left }).toEqual({ cues: ["input", "timeout", "listening"], left: [] });

  const calls = [...readFileSync(log, "utf8").matchAll(/^(\d+) +(.*)$/gm)].map(([, thread, call]) => ({
    thread,
    call,
  }));
  const threads = new Set([keeperPid, enginePid].map(String));
  const makingThread = new Set();
  for (const { thread, call } of calls) {
    // A call that another thread's call interrupts is logged in two halves, with its result in the second.
    if (threads.has(thread) && call.includes("CLONE_THREAD")) makingThread.add(thread);
    const result = / = (-?\d+)/.exec(call)?.[1];
    if (result && makingThread.delete(thread)) threads.add(result);
  }
  expect(threads.size).toBeGreaterThan(2);
  const pathsIn = (part) =>
    part.filter(({ thread }) => threads.has(thread)).flatMap(({ call }) => /"(\/proc\b[^"]*)"/.exec(call)?.[1] ?? []);
  const started = calls.findIndex(({ call }) => call.includes(STARTED));
  expect(started).toBeGreaterThan(0);
  return { tier, atStart: pathsIn(calls.slice(0, started)), later: pathsIn(calls.slice(started)) };
}

/** What Node and its libraries read to learn of their own binary, stack and memory limit. */
const OF_NODE = /^\/proc\/(meminfo|version_signature|sys\/vm\/overcommit_memory|self\/(exe|maps|cgroup))$/;

test("in portable mode the keeper and the engine open nothing under /proc", async ({ place, needs }) => {
  const { tier, atStart, later } = await trace({ place, needs }, { TERMCUE_PROBE: "portable" });
  expect(tier).toBe("portable");
  // glibc's allocator reads this once, whenever it first gives a thread's memory back.
  const ours = (paths) => paths.filter((path) => path !== "/proc/sys/vm/overcommit_memory");
  expect(ours(atStart).filter((path) => !OF_NODE.test(path))).toEqual([]);
  expect(ours(later)).toEqual([]);
});

test("the same trace shows the kernel tier's reads", async ({ place, needs }) => {
  const { tier, atStart, later } = await trace({ place, needs }, {});
  expect(tier).toBe("kernel");
  expect(atStart.filter((path) => !OF_NODE.test(path))).not.toEqual([]);
  for (const file of [/\/syscall$/, /\/net\/tcp$/, /\/children$/])
    expect(later).toContainEqual(expect.stringMatching(file));
});
