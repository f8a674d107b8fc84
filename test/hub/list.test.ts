import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, isAlive, test } from "../support/fixture.js";
import { hubIn } from "./driver.js";

test("rows say what runs in every space, with those that need the person first", async ({ terminals, place }) => {
  mkdirSync(join(place.root, "blog"));
  const agent = await place.connect({ cwd: join(place.root, "blog"), owner: "codex" });
  const asking = await agent.open("deploy", "read -p 'Go? '");
  await terminals.open("login", "read -sp 'Password: '");
  await terminals.open("quiz", "read -p 'Name? '");
  const serve =
    "require('net').createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })";
  const server = await agent.open("dev", [process.execPath, "-e", serve]);
  const port = (await server.expect(/\d+\n/)).match.trim();
  await terminals.open("sh");
  await terminals.run("exit 3", { name: "failed" });
  await asking.ask("Is it safe to deploy?");

  const hub = await hubIn(place, { cols: 140 });
  const rows = [
    "◆ asks you +deploy +read -p 'Go\\? ' +codex +blog +1 +<?\\d+m",
    "» Is it safe to deploy\\?",
    "◆ password +login +read -sp .* work .*",
    "◇ wants input +quiz .*",
    `● running +dev .* :${port} +codex .*`,
    "○ at prompt +sh +bash .*",
    "✗ exit 3 +failed +exit 3 .*",
  ];
  await hub.shows(new RegExp(`2 need you  5 live  1 ended.*\n.*\n▌ ${rows.join(" *\n +")}`));
});

test("it opens on the terminal that most needs the person, though no agent has looked at it", async ({
  terminals,
  place,
}) => {
  const login = await terminals.open("login", "stty -echo; echo Password; read");
  await terminals.open("newer", "sleep 600");
  await eventually(async () => expect(await login.screen()).toBe("Password"));
  const hub = await hubIn(place);
  await hub.selects("login");
});

test("every key moves as specified", async ({ terminals, place }) => {
  for (let number = 30; number > 0; number--) await terminals.open(`t${number}`, "sleep 600");
  const hub = await hubIn(place);
  const moves = [
    ["j", 2],
    ["Down", 3],
    ["k", 2],
    ["Up", 1],
    ["Ctrl+D", 6],
    ["PageDown", 16],
    ["Ctrl+U", 11],
    ["PageUp", 1],
    ["End", 30],
    ["j k", 29],
    ["Home", 1],
    ["k j", 2],
    ["G", 30],
    ["g k g k", 28],
    ["g g", 1],
  ];
  for (const [keys, number] of moves) {
    await hub.press(...keys.split(" "));
    await hub.selects(`t${number}`);
    await hub.shows(` ${number}/30`);
  }
});

test.for(["q", "Escape", "Alt+s", "Ctrl+C"])(
  "%s closes it, and the programs go on",
  async (key, { terminals, place }) => {
    const app = await terminals.open("app", "sleep 600");
    const hub = await hubIn(place, { script: 'echo before; "$@"' });
    await hub.press(key);
    expect(await hub.terminal.waitForExit()).toEqual({ exitCode: 0, screen: "before" });
    expect(await app.info()).toMatchObject({ status: "running" });
  },
);

test("i interrupts and x terminates the process group, and the agent learns of it", async ({ terminals, place }) => {
  const stubborn = await terminals.open(
    "stubborn",
    "trap 'echo caught' INT; sleep 600 & echo $!; while :; do wait; done",
  );
  const child = Number((await stubborn.expect(/\d+\n/)).match);
  const plain = await terminals.open("plain", "sleep 600; echo survived");
  const hub = await hubIn(place);
  await hub.press("i");
  expect(await plain.waitForExit()).toMatchObject({ exitCode: 130, screen: "" });
  await hub.shows(/▌ ✗ (SIGINT|exit 130) +plain/);
  await hub.press("x");
  await hub.shows("plain has already ended.");
  await hub.press("k", "i");
  await stubborn.expect("caught");
  await hub.press("x", "q");
  expect(await stubborn.waitForExit()).toMatchObject({ exitCode: 143 });
  await eventually(() => expect(isAlive(child)).toBe(false));
});

test("the selection stays on its terminal when the order changes, and when it goes", async ({ terminals, place }) => {
  const other = await terminals.open("other", "sleep 600");
  const gone = await terminals.open("gone", "sleep 600");
  const target = await terminals.open("target", "sleep 600");
  const hub = await hubIn(place);
  await hub.selects("target");
  await other.ask("Look here", { timeoutMs: 0 });
  await hub.shows(/other.*\n.*Look here\n▌.*target/);
  await hub.press("x");
  await target.waitForExit();
  await hub.shows(/gone.*\n▌ ✗.*target/);

  await hub.press("k");
  await hub.selects("gone");
  await gone.kill();
  await hub.shows(/▌ [·✗].* gone/);
  await hub.press("x", "i");
  await hub.shows("gone has already ended.");
  await hub.press("Home");
  await hub.lacks(/ gone {2}/);
  expect(await other.info()).toMatchObject({ status: "running" });
});

test("x hits the selected one of two terminals with one name, and a paste is no key", async ({ terminals, place }) => {
  const there = await (await place.connect({ space: "elsewhere" })).open("dev", "sleep 600");
  const here = await terminals.open("dev", "sleep 600");
  const hub = await hubIn(place);
  await hub.type("x\nq");
  await hub.press("j", "x");
  await there.waitForExit();
  expect(await here.info()).toMatchObject({ status: "running" });
});

test("the preview is live, follows the selection and resizes nothing", async ({ terminals, place }) => {
  await terminals.run("seq 500 599; sleep 600", { name: "pipe", pipe: true, until: "599" });
  const app = await terminals.open("app", "seq 100; printf '\\e[31mred\\e[0m\\n'; cat");
  await app.wait();
  const hub = await hubIn(place);
  await hub.shows(/─ app .* The agent has control ─\n(.*\n)+ {2}100\n {2}red\n/);
  expect(readFileSync(hub.terminal.logs.raw, "utf8")).toContain("\x1b[0;31mred");
  await app.send("fresh");
  await hub.shows("  fresh\n  fresh");
  await hub.press("j");
  await hub.shows(/─ pipe .*\n( {2}5\d\d\n)+ {2}599\n enter open/);
  expect(await app.info()).toMatchObject({ cols: 120, rows: 40 });
});

test("it starts empty, and fits any size", async ({ terminals, place }) => {
  const hub = await hubIn(place);
  await hub.press("j", "Enter", "x", "i");
  await hub.shows("No terminals yet");
  await terminals.open("app", "echo 中文; sleep 600");
  for (const [cols, rows] of [
    [200, 50],
    [40, 8],
    [12, 3],
    [80, 24],
  ]) {
    await hub.terminal.resize(cols, rows);
    await eventually(async () => {
      const shown = await hub.rows();
      expect([shown.length, shown.at(-1).trimEnd().length]).toEqual([rows, cols - 1]);
      expect(shown.at(-1)).toMatch(/q close/);
    });
  }
  await hub.shows(/▌ ● running +app.*\n\n─ app.*\n {2}中文/);
});

test("commands, owners, messages and output stay text", async ({ place }) => {
  const noise = "\x1b]52;c;aGk=\x07\x1b]0;title\x07\x1b[6n\x9b31m\u202e\r\n";
  const agent = await place.connect({ owner: `o${noise}` });
  const command = `printf %s '${noise}'; echo shown; sleep 600`;
  await agent.run(command, { pipe: true, until: "shown" });
  await (await agent.open("app", command)).ask(`Look${noise}here`);
  const hub = await hubIn(place, { cols: 200 });
  await hub.shows(/Look.*here[\s\S]*\n {2}.*shown\n/);
  await hub.enter(/^.*shown$/m);
  await hub.press("Ctrl+]", "j");
  await hub.shows("─ run-1");
  await hub.enter(/^ .*shown$/m);
  expect(readFileSync(hub.terminal.logs.raw, "utf8")).not.toMatch(
    /\x1b\](52|0);|\x1b\[6n|\x9b|(printf|Look)[^\x1b]*\u202e/,
  );
});
