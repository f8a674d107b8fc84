import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { percentile } from "./harness/figures.mjs";
import { cpuMs, onLinux } from "./harness/usage.mjs";

const TARGETS = { percent: 1, exitMs: 20 };

export const waitMany = onLinux("A wait on 100 terminals", async (place, scaled) => {
  const terminals = await place.connect();
  const status = await place.status();
  const used = () => cpuMs(status.keeperPid) + cpuMs(status.enginePid);
  const jobs = [];
  for (let number = 0; number < 100; number++) jobs.push(await terminals.open(`job-${number}`, ["sleep", "600"]));
  let waiting = terminals.waitAny([], { timeoutMs: 600_000 });
  await delay(5000);
  const [before, ms] = [used(), scaled(30_000)];
  await delay(ms);
  const percent = (100 * (used() - before)) / ms;

  const delays = [];
  for (const job of jobs.slice(0, 10)) {
    const { name, pid } = await job.info();
    const killedAt = performance.now();
    process.kill(pid, "SIGKILL");
    assert.equal((await waiting).name, name);
    delays.push(performance.now() - killedAt);
    waiting = terminals.waitAny([], { timeoutMs: 600_000 });
    await delay(500);
  }
  await terminals.killAll();
  await waiting;
  const exitMs = percentile(delays, 50);
  return [
    {
      what: "A wait on 100 quiet terminals: share of a core",
      termcue: `${percent.toFixed(2)}%`,
      target: `under ${TARGETS.percent}%`,
      met: percent < TARGETS.percent,
    },
    {
      what: "The same: from an exit to the reply",
      termcue: `${exitMs.toFixed(1)} ms`,
      target: `under ${TARGETS.exitMs} ms`,
      met: exitMs < TARGETS.exitMs,
    },
  ];
});
