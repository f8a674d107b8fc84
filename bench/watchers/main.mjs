// Edits real watchers, and runs real builds that resemble them. docs/cues.md has the method.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { median } from "../harness/figures.mjs";
import { execute } from "../harness/place.mjs";
import * as builds from "./builds.mjs";
import * as programs from "./programs.mjs";
import { createProject, env, installTools, isPresent, writeFiles } from "./tools.mjs";

const EDITS = 10;
/** Before these edits, another is made whose round nobody reads. */
const AFTER_UNREAD = [4, 7];
/** A reply was early if more text comes within this long. */
const AFTERMATH_MS = 1000;
const SLOW_ANSWER_MS = 3000;
const AT_ONCE = 4;
const HALVES = { TUNED: "tuned on", HELD_OUT: "held out" };

/** The ports are below the system's own range, as those in a project's settings are. */
let nextPort = 20_000 + (process.pid % 100) * 100;

export async function watchers(place, scaled) {
  await installTools();
  const terminals = await place.connect();
  const { tier } = await place.status();
  const url = await slowServer(place);
  // For work on one program or one half: TERMCUE_BENCH_ONLY=tsc,HELD_OUT
  const only = process.env.TERMCUE_BENCH_ONLY?.split(",");
  const rows = [];
  for (const [half, label] of Object.entries(HALVES)) {
    const chosen = (all) => all[half].filter(({ name }) => !only || only.includes(name) || only.includes(half));
    const edited = await playAll(chosen(programs), (each) => edit(terminals, place, tier, each, scaled(EDITS)));
    const built = await playAll(chosen(builds), (each) => build(terminals, place, url, each));
    if (edited.results.length + built.results.length === 0) continue;
    const rounds = edited.results.flat();
    const right = rounds.filter((round) => round.right);
    const ms = Math.round(median(right.map((round) => round.ms)));
    const early = built.results.filter((ended) => !ended).length;
    const absent = [...edited.absent, ...built.absent];
    const of = `${label}, ${tier} tier`;
    rows.push(
      {
        what: `Right rounds of ${edited.results.length} watchers ${of}`,
        termcue: `${right.length} of ${rounds.length}`,
        target: "97%",
        met: right.length >= 0.97 * rounds.length,
        note: absent.length > 0 ? `Not installed, and so skipped: ${absent.join(", ")}.` : undefined,
      },
      { what: "Median from their last output to the reply", termcue: `${ms} ms`, target: "700 ms", met: ms < 700 },
      { what: `Early cues in ${built.results.length} runs ${of}`, termcue: String(early), target: "0", met: !early },
    );
  }
  return rows;
}

async function playAll(all, play) {
  const [queue, results, absent] = [[...all], [], []];
  async function work() {
    for (let next = queue.shift(); next; next = queue.shift()) {
      if (await isPresent(next)) results.push(await play(next));
      else absent.push(next.name);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return { results, absent };
}

async function edit(terminals, place, tier, { name, command, files, file, broken, mended, ok, polls }, edits) {
  const cwd = createProject(place.dir, name, { ...files, [file]: mended("first") });
  const terminal = await terminals.open(name, command(nextPort++), { cwd, env });
  const options = { settled: polls || tier === "portable" || undefined, timeoutMs: 20_000 };
  const log = () => readFileSync(terminal.logs.plain, "utf8").trimEnd();
  const rest = () => terminal.waitForIdle({ quietMs: AFTERMATH_MS });
  const opened = await terminal.wait(options);
  await rest();
  await terminal.wait({ timeoutMs: 0 });

  const rounds = [];
  for (let number = 1; number <= edits; number++) {
    if (AFTER_UNREAD.includes(number)) {
      writeFiles(cwd, { [file]: broken(`stale${number}x`) });
      for (let tries = 0; tries < 200 && !log().includes(`stale${number}x`); tries++) await delay(100);
      await rest();
    }
    const [word, breaks] = [`edit${number}x`, number % 2 === 1];
    const before = log().length;
    // Edits fall at different points of a watcher's own timers.
    await delay((number * 370) % 1000);
    writeFiles(cwd, { [file]: (breaks ? broken : mended)(word) });
    const reply = await terminal.wait(options);
    const [repliedAt, atReply] = [Date.now(), log()];
    const { lastOutputAt } = await terminal.info();
    await delay(AFTERMATH_MS);
    const shows = (text) => (breaks || !ok ? text.includes(word) : ok.test(text));
    const complete = shows(reply.output) && shows(atReply.slice(before)) && log() === atReply;
    const right = complete && ["settled", "listening"].includes(reply.cue);
    rounds.push({ right, ms: repliedAt - lastOutputAt });
    if (right) continue;
    await rest();
    const { output: late } = await terminal.wait({ timeoutMs: 0 });
    console.error(`${name}, edit ${number}:`, {
      cue: reply.cue,
      output: reply.output.slice(-400),
      late: late.slice(-400),
    });
  }
  await terminal.kill();
  const ms = median(rounds.map((round) => round.ms));
  console.error(`${name}: opened with ${opened.cue}, ${rounds.filter(({ right }) => right).length} right, ${ms} ms`);
  return rounds;
}

/** Resolves with whether the run's first cue was its end. */
async function build(terminals, place, url, { name, command, files, exitCode = 0 }) {
  const cwd = createProject(place.dir, name, files);
  const reply = await terminals.run(command(nextPort++, url), { cwd, env, timeoutMs: 120_000 });
  console.error(`${name}: ${reply.cue} after ${Math.round(reply.elapsedMs)} ms`);
  if (reply.cue === "exit" && reply.exitCode !== exitCode) throw new Error(`${name} did not work:\n${reply.output}`);
  return reply.cue === "exit";
}

/** Serves a small npm package at every path, with a pause in its midst. */
async function slowServer(place) {
  writeFiles(place.dir, { "package/package.json": '{"name":"a","version":"1.0.0"}' });
  await execute("tar", ["czf", "a.tgz", "package"], { cwd: place.dir });
  const body = readFileSync(join(place.dir, "a.tgz"));
  const server = createServer((_, response) => {
    response.write(body.subarray(0, 10));
    setTimeout(() => response.end(body.subarray(10)), SLOW_ANSWER_MS);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  place.defer(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
