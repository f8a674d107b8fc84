import { spawn } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";
import { installCopy, VERSION } from "../support/install-copy.js";
import { installRelease, RELEASE } from "../support/release.js";
import { openWorkspace } from "../tasks/fixture.js";

/** State folders as each release left them. They are never rewritten. */
const STORED = join(import.meta.dirname, "stored");

// A release that keeps the keeper's protocol replaces only the engine. Copies of today's build stand in for those.
test("a newer client replaces the engine, an older one does not, and no program notices", async ({
  terminals,
  place,
}) => {
  const sh = await terminals.open("sh");
  await sh.run("x=kept");
  const waiting = sh.run("mkfifo go; cat go");
  const old = await place.json(["status"]);
  const newer = installCopy(place, "99.10.0");
  const upgraded = await newer.json(["status"]);
  expect(upgraded).toMatchObject({ version: "99.10.0", keeperVersion: VERSION, keeperPid: old.keeperPid });
  expect(isAlive(old.enginePid)).toBe(false);
  for (const { json } of [place, installCopy(place, "99.9.0"), newer]) expect(await json(["status"])).toEqual(upgraded);
  await terminals.run("until test -p go; do sleep .05; done; echo through >go");
  expect(await waiting).toMatchObject({ cue: "done", output: "through" });
  expect((await sh.run("echo $x")).output).toBe("kept");
});

test("a newer engine that cannot start gives way to the old one", async ({ place }) => {
  await place.cli(["open", "a", "cat"]);
  const broken = installCopy(place, "99.0.0", (text, file) => (file === "engine.cjs" ? "process.exit(1)" : text));
  expect((await broken.json(["ls"])).error).toMatchObject({
    code: "engineUnavailable",
    message: expect.stringContaining("99.0.0"),
  });
  expect((await place.json(["send", "a", "alive"])).output).toBe("alive");
});

test("an engine whose files are gone is replaced by the next caller's", async ({ place }) => {
  const cached = installCopy(place, "99.0.0");
  await cached.json(["open", "a", "cat"]);
  const { enginePid } = await place.json(["status"]);
  // In one step, since that engine may be writing its code cache there.
  renameSync(cached.root, `${cached.root}.gone`);
  process.kill(enginePid, "SIGKILL");
  expect((await place.json(["send", "a", "alive"])).output).toBe("alive");
});

test("a keeper whose protocol does not fit is left running, until it is stopped or has no programs", async ({
  place,
}) => {
  await place.cli(["open", "a", "cat"]);
  const before = await place.json(["status"]);
  const speaking = (version, protocol) =>
    installCopy(place, version, (text) => text.replace(/KEEPER_PROTOCOL = \d+/, `KEEPER_PROTOCOL = ${protocol}`));
  const [older, newer] = [speaking("0.0.1", 1), speaking("99.0.0", 99)];
  for (const { error } of [await newer.json(["ls"]), await older.json(["stop", "--force"])])
    expect(error).toMatchObject({
      code: "versionMismatch",
      message: expect.stringContaining(`pid ${before.keeperPid}`),
    });
  expect((await newer.json(["stop"])).error.code).toBe("programsRunning");
  expect(await place.json(["status"])).toEqual(before);
  expect(await newer.json(["stop", "--force"])).toEqual({ stopped: true, ended: 1 });

  await place.cli(["open", "b", "true"]);
  expect(await newer.json(["run", "echo replaced"])).toMatchObject({ output: "replaced" });
  expect(await newer.json(["status"])).toMatchObject({ keeperVersion: "99.0.0", ended: 2 });
  await newer.json(["stop"]);
});

test("the last release's idle keeper is replaced without a word", async ({ place, needs }) => {
  const release = await installRelease(place, needs);
  await release.json(["open", "ended", "echo bye; exit 3"]);
  const old = await release.json(["status"]);
  expect(old).toMatchObject({ keeperVersion: RELEASE.version, running: 0, ended: 1 });

  const first = await place.cli(["run", "echo replaced"]);
  expect(first).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("replaced") });
  expect(first).toEqual(await place.cli(["run", "echo replaced"]));
  expect(await place.json(["status"])).toMatchObject({ version: VERSION, keeperVersion: VERSION });
  expect(await place.json(["wait", "ended"])).toMatchObject({ exitCode: 3 });
  await eventually(() => expect([old.keeperPid, old.enginePid].filter(isAlive)).toEqual([]));
});

test("the last release's keeper is left running while it has programs, and stop ends it", async ({ place, needs }) => {
  const release = await installRelease(place, needs);
  await release.json(["open", "a", "cat"]);
  const [old, [{ pid }]] = [await release.json(["status"]), await release.json(["ls"])];

  expect((await place.json(["ls"])).error).toMatchObject({
    code: "versionMismatch",
    message:
      `The running keeper (termcue ${RELEASE.version}, pid ${old.keeperPid}) speaks another protocol than this ` +
      `termcue (${VERSION}). It and its programs were left running. Use that version, run the newer one's ` +
      "`termcue stop`, or set TERMCUE_HOME to another folder.",
  });
  expect((await place.json(["stop"])).error.code).toBe("programsRunning");
  expect(await release.json(["status"])).toEqual(old);
  expect((await release.json(["send", "a", "alive"])).output).toBe("alive");

  expect(await place.json(["stop", "--force"])).toEqual({ stopped: true, ended: 1 });
  await eventually(() => expect([old.keeperPid, old.enginePid, pid].filter(isAlive)).toEqual([]));
  expect(await place.json(["ls"])).toMatchObject([{ name: "a", status: "exited" }]);
  expect(await place.json(["status"])).toMatchObject({ keeperVersion: VERSION });
});

test("the last release cannot stop today's keeper", async ({ place, needs }) => {
  const release = await installRelease(place, needs);
  await place.cli(["open", "a", "cat"]);
  const before = await place.json(["status"]);
  expect((await release.json(["stop", "--force"])).error).toMatchObject({
    code: "versionMismatch",
    message: expect.stringContaining(`pid ${before.keeperPid}`),
  });
  expect(await place.json(["status"])).toEqual(before);
});

test("the records, logs and timing that the last release writes open whole", async ({ place, needs }) => {
  const release = await installRelease(place, needs);
  await release.json(["open", "build", "printf '\\033[31mcompiled\\033[0m\\n'; exit 3"]);
  await release.json(["open", "form", "read -p 'Name? ' name; read -p 'Town? ' town"]);
  await release.json(["resize", "form", "60", "10"]);
  await release.json(["send", "form", "Ada"]);
  await release.json(["stop", "--force"]);
  const stateSeenBy = async ({ json }, file) => {
    const state = { terminals: await json(["ls"]) };
    for (const name of ["build", "form"]) {
      const path = join(place.dir, `${name}-${file}`);
      expect(await json(["export", name, path])).toMatchObject({ timingComplete: true, missingBytes: 0 });
      const [screen, log] = [await json(["screen", name]), await json(["read", name, "--lines", "1:"])];
      state[name] = { screen: screen.screen, log: log.lines, cast: readFileSync(path, "utf8") };
    }
    return state;
  };
  const before = await stateSeenBy(release, "old.cast");
  await release.json(["stop"]);
  expect(before).toMatchObject({
    terminals: [
      { name: "build", exitCode: 3 },
      { name: "form", signal: "SIGTERM" },
    ],
    build: { log: [{ number: 1, text: "compiled" }] },
    form: { screen: "Name? Ada\nTown?", cast: expect.stringContaining('"r","60x10"') },
  });

  place.expectNoFaults();
  expect(await stateSeenBy(place, "new.cast")).toMatchObject(before);
  expect(await place.json(["status"])).toMatchObject({ keeperVersion: VERSION });
});

test("the layout that the last release writes comes back", async ({ place, needs }) => {
  const release = await installRelease(place, needs);
  await release.json(["ls"]);
  const { Viewer } = await import(pathToFileURL(join(release.root, "dist/viewer.js")).href);
  const viewer = new Viewer({ stateDir: place.stateDir, cwd: place.dir, passive: true });
  const { pane } = await viewer.openPane({ cwd: place.dir });
  await viewer.openPane({ cwd: place.dir, beside: pane, side: "down" });
  await viewer.arrange({ tab: (await viewer.desk()).workspaces[0].tabs[0].id, title: "mine" });
  const before = await viewer.desk().finally(() => viewer.close());
  expect(before.workspaces).toMatchObject([{ tabs: [{ title: "mine", layout: { axis: "column" } }] }]);
  await release.json(["stop", "--force"]);

  place.expectNoFaults();
  const person = await openWorkspace(place);
  const { workspaces, terminals } = await person.now().finally(() => person.close());
  expect(workspaces).toEqual(before.workspaces);
  expect(terminals).toMatchObject(Array(2).fill({ personal: true, status: "running", cwd: place.dir }));
});

test.for(["the keeper", "both processes"])(
  "after the death of %s, terminals have ended with no status",
  async (who, { terminals, place }) => {
    const ended = await terminals.open("ended", "exit 3");
    await ended.waitForExit();
    const running = await terminals.open("running", "echo before; cat");
    await running.expect("before");
    const waiting = running.wait({ until: "never" }).then(() => running.wait({ until: "never" }));
    const { keeperPid, enginePid } = await place.json(["status"]);
    for (const pid of who === "the keeper" ? [keeperPid] : [enginePid, keeperPid]) process.kill(pid, "SIGKILL");

    expect(await waiting).toEqual(expect.objectContaining({ cue: "exit" }));
    expect(await waiting).not.toHaveProperty("exitCode");
    expect(await terminals.list()).toMatchObject([
      { name: "ended", exitCode: 3 },
      { name: "running", status: "exited", exitCode: null, signal: null },
    ]);
    await expect(running.waitForExit()).rejects.toMatchObject({ code: "exitStatusUnknown" });
    expect([await running.read(), await running.screen()]).toEqual(["before\n", "before"]);
    expect(await place.cli(["wait", "running"])).toMatchObject({
      status: 125,
      stdout: expect.stringContaining("status unknown"),
    });
  },
);

test("a pid from before a restart is never signalled, and a bad record costs no other", async ({ place }) => {
  const { log } = await place.json(["open", "a", "cat"]);
  const { keeperPid, enginePid } = await place.json(["status"]);
  for (const pid of [enginePid, keeperPid]) process.kill(pid, "SIGKILL");
  await eventually(() => expect([keeperPid, enginePid].filter(isAlive)).toEqual([]));

  const stranger = spawn("sleep", ["600"], { detached: true });
  try {
    const records = join(place.stateDir, "records");
    const path = join(records, readdirSync(records)[0]);
    const record = JSON.parse(readFileSync(path, "utf8"));
    expect(record.version).toBe(1);
    writeFileSync(path, JSON.stringify({ ...record, pid: stranger.pid }));
    writeFileSync(join(records, "future00.json"), JSON.stringify({ version: 99 }));
    writeFileSync(join(records, "broken00.json"), "{");
    expect(await place.json(["ls"])).toMatchObject([{ name: "a", pid: stranger.pid, logs: { plain: log } }]);
    expect((await place.cli(["kill", "a"])).status).toBe(0);
    await place.cli(["stop", "--force"]);
    expect(isAlive(stranger.pid)).toBe(true);
    expect(readdirSync(records).sort()).toEqual(["broken00.json", "former", "future00.json"]);
  } finally {
    stranger.kill();
  }
});

test.for(readdirSync(STORED))("what termcue %s stored opens whole", async (version, { place }) => {
  cpSync(join(STORED, version), place.stateDir, { recursive: true });
  place.expectNoFaults();
  const terminals = await place.connect({ space: "/" });
  expect(await terminals.list()).toMatchObject([
    { name: "build", status: "exited", exitCode: 3 },
    { name: "form", status: "exited", signal: "SIGTERM" },
  ]);
  const build = await terminals.get("build");
  expect([await build.read(), await (await terminals.get("form")).screen()]).toEqual(["compiled\n", "Name?"]);
  expect(await build.export()).toMatchObject({ timingComplete: true, missingBytes: 0 });
});

test.for(["0.2.0", "0.3.0"])("the layout that termcue %s stored comes back", async (version, { place }) => {
  cpSync(join(STORED, version), place.stateDir, { recursive: true });
  place.expectNoFaults();
  const person = await openWorkspace(place);
  const { workspaces, terminals } = await person.now().finally(() => person.close());
  expect(workspaces.flatMap(({ tabs }) => tabs)).toContainEqual(
    expect.objectContaining({ title: "mine", layout: expect.objectContaining({ axis: "column" }) }),
  );
  const shells = terminals.filter(({ personal }) => personal);
  expect(shells).toMatchObject(Array(2).fill({ status: "running", cwd: "/" }));
});
