import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "termcue";
import { expect, vi } from "vitest";
import { eventually, execute, isAlive, ROOT } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { FAR_TOKEN, over, script, test, wireTo } from "./fixture.js";

test("the directory, environment, umask, secrets and logs are the far side's", async ({ far, place }) => {
  vi.stubEnv("LOCAL_ONLY", "stays-at-home");
  mkdirSync(join(far.home, "app/src"), { recursive: true });
  const wire = await wireTo(far);
  const terminals = await over(wire.via);
  const reply = await terminals.run('echo "$PWD $(umask) [$LOCAL_ONLY] $NAMED $FAR_TOKEN"', { env: { NAMED: "sent" } });
  expect(reply).toMatchObject({ output: `${far.home} 0027 [] sent ${"*".repeat(FAR_TOKEN.length)}`, masked: 1 });
  expect(reply.log).toContain(far.stateDir);
  expect(terminals.stateDir).toBe(far.stateDir);
  const inApp = await over(wire.via, { cwd: "app" });
  expect((await inApp.run("pwd", { cwd: "src" })).output).toBe(join(far.home, "app/src"));
  await expect(inApp.run("pwd", { cwd: "no" })).rejects.toThrow(/^On the other machine.*app\/no/);

  for (const local of ["stays-at-home", place.home, process.cwd()])
    expect(JSON.stringify(wire.sent)).not.toContain(local);
  expect(new Set(far.logins().map((line) => line.replace(/^\d+ /, "")))).toEqual(new Set(["termcue bridge"]));
  expect(existsSync(place.stateDir)).toBe(false);
});

test("a turn is one frame each way, and ports and URLs are asked about over there", async ({ far }) => {
  const wire = await wireTo(far);
  const terminals = await over(wire.via);
  const asker = await terminals.open("asker", 'while read -p "> " n; do echo $((n * 7)); done');
  wire.sent.length = wire.received.length = 0;
  expect(await asker.send("6")).toMatchObject({ cue: "input", output: "42" });
  expect([wire.sent.length, wire.received.length]).toEqual([1, 1]);

  const code = "http.createServer((_, answer) => answer.end()).listen(0, '127.0.0.1')";
  const server = await terminals.open("web", ["node", "-e", code]);
  const { cue, ports } = await server.wait();
  expect(cue).toBe("listening");
  await server.waitForUrl(`http://127.0.0.1:${ports[0]}/`);
  await server.waitForPort(ports[0]);
  expect(wire.sent.slice(-2).map(({ method }) => method)).toEqual(["waitFor", "waitFor"]);
});

test("via is shell text, an array or TERMCUE_VIA, which reaches neither bridge nor program", async ({
  machine,
  place,
}) => {
  const far = machine("far", { env: "TERMCUE_VIA=false" });
  const odd = script(join(place.root, "it's $odd"), `test -z "$TERMCUE_VIA" && exec ${far.via} "$@"`);
  vi.stubEnv("TERMCUE_VIA", `A=1 "${odd.replace("$", "\\$")}"`);
  for (const via of [undefined, [odd]])
    expect((await (await over(via)).run('echo "$HOME[$TERMCUE_VIA]"')).output).toBe(`${far.home}[]`);
  const echo = ["run", "echo $HOME[$TERMCUE_VIA]"];
  expect((await place.json(echo)).output).toBe(`${far.home}[]`);
  expect((await place.json([...echo, "--via", ""])).output).toBe(`${place.home}[]`);
  expect((await place.connect()).stateDir).toBe(place.stateDir);
  for (const bad of [{ via: "true;" }, { via: [1] }, { via: far.via, stateDir: "/x" }])
    await expect(connect(bad)).rejects.toMatchObject({ code: "invalidRequest" });
  vi.stubEnv("TERMCUE_VIA", undefined);
});

test("the verbs' hints lead to the same machine, and files are written here", async ({ far, place }) => {
  const via = `env ${far.via}`;
  const cli = async (...args) => (await place.cli(["--via", via, ...args])).stdout;
  expect(await cli("open", "q", 'seq 500; read -p "Go? "', "--max-tokens", "30")).toMatch(
    new RegExp(
      `Next: termcue send --via '${via}' q TEXT; the omitted part, with no sign of trouble: termcue read --via '${via}' q --lines \\d+:\\d+`,
    ),
  );
  await cli("screen", "q", "--png", "q.png");
  await cli("export", "q");
  expect(readFileSync(join(place.dir, "q.png"), "latin1")).toMatch(/^.PNG/);
  expect(readFileSync(join(place.dir, "q.cast"), "utf8")).toContain("Go?");
  const server = "net.createServer().listen(0, '127.0.0.1')";
  expect(await cli("run", "--", "node", "-e", server)).toContain("ports are the other machine's");
  expect(await cli("ask", "q")).toContain(`\`termcue attach q --space ${far.home} --via '${via}'\``);
});

test("status, doctor and stop mean the far side, and the other verbs refuse", async ({ far, place }) => {
  const json = (...args) => place.json([...args, "--via", far.via]);
  expect(await json("status")).toMatchObject({ keeperPid: null, stateDir: far.stateDir });
  const report = await json("doctor");
  expect(report).toMatchObject({ stateDir: far.stateDir, shells: { bash: "marks" } });
  expect(report.stateBytes).toBeGreaterThan(0);
  await json("open", "app", "cat");
  expect(await json("status")).toMatchObject({ running: 1, stateDir: far.stateDir });
  expect(await json("stop")).toMatchObject({ error: { code: "programsRunning" } });
  expect(await json("stop", "--force")).toEqual({ stopped: true, ended: 1 });

  for (const verb of ["install", "agent", "web"])
    expect((await json(verb)).error.message).toContain(`\`termcue ${verb}\` does not work through --via`);
  expect((await json("ls", "--via", "env")).error.message).toContain("one machine at a time");
  expect((await place.cli(["--via", far.via, "--help"])).status).toBe(0);
  expect((await place.cli(["terminal", "list", "--via", far.via])).status).toBe(2);
  expect(existsSync(place.stateDir)).toBe(false);
});

test("an idle connection lets its process end, and nothing of the link stays", async ({ far }) => {
  // This one does not end when its input does.
  const stuck = script(join(far.home, "stuck"), `echo $$ > ${far.home}/pid; ${far.via} "$@"; exec sleep 600`);
  const code = `import { connect } from "termcue"; await (await connect({ via: "${stuck}" })).open("app", "cat")`;
  expect(await execute(process.execPath, ["--input-type=module", "-e", code], { cwd: ROOT })).toMatchObject({
    status: 0,
  });
  const pids = [...far.bridges(), Number(readFileSync(join(far.home, "pid"), "utf8"))];
  await eventually(() => expect(pids.filter(isAlive)).toEqual([]));

  // Whether that process has ended is not for the far side to say.
  const terminals = await over(far.via);
  await terminals.killOwn();
  expect(await terminals.list()).toMatchObject([{ name: "app", status: "running" }]);
  terminals.close();
  await eventually(() => expect(far.bridges().filter(isAlive)).toEqual([]));
});

test("an origin stays inside itself through a bridge on the same machine", async ({ far, place, terminals }) => {
  await terminals.open("theirs", "cat");
  const back = ["env", `TERMCUE_HOME=${place.stateDir}`, `PATH=${far.home}/bin:/usr/bin:/bin`];
  const login = await wireTo({ home: far.home, via: script(join(far.home, "back"), `exec ${back.join(" ")} "$@"`) });
  const origin = await startOrigin(place, { allow: true });
  const termcue = join(far.home, "bin/termcue");
  const look = (via) => [termcue, "screen", "theirs", "--space", place.dir, "--via", via];
  for (const argv of [
    ["env", "-i", ...look(back.join(" "))],
    look(login.via),
    [termcue, "stop", "--force", "--via", login.via],
  ])
    expect((await origin.exec(argv)).stderr).toContain("[accessDenied]");
  expect((await origin.exec(["env", "TERMCUE_VIA=false", termcue, "terminal", "list"])).status).toBe(0);
  const { task } = await origin.terminal("create-tab", {}, look(login.via));
  await origin.until(task.taskID, ({ text }) => text.includes("[accessDenied]"));
  expect(await place.cli(look(login.via).slice(1))).toMatchObject({ status: 0 });
});

test("one client drives 20 machines at once", async ({ machine }) => {
  const machines = Array.from({ length: 20 }, (_, index) => machine(`m${index}`));
  // Each takes three processes to start, and 60 at once would outlast a loaded machine's patience.
  const shells = [];
  for (let at = 0; at < machines.length; at += 4)
    shells.push(
      ...(await Promise.all(machines.slice(at, at + 4).map(async ({ via }) => (await over(via)).open("sh")))),
    );
  const replies = await Promise.all(shells.map((shell) => shell.run("echo $TERMCUE_HOME")));
  expect(replies.map(({ output }) => output)).toEqual(machines.map(({ stateDir }) => stateDir));
  expect(machines.map(({ bridges }) => bridges().length)).toEqual(Array(20).fill(1));
});
