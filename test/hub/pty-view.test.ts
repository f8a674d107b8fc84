import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, test } from "../support/fixture.js";
import { echoing, hubIn } from "./driver.js";

const refused = { code: "userControlsPane" };

test("the password story: secret, ask, type, hand back, exit code, and no trace", async ({ terminals, place }) => {
  const password = "tr0ub4dor-xq";
  const hub = await hubIn(place);
  const command = `read -rsp 'Password: ' p; read -p 'Go on? ' _; exit $(( \${#p} + 30 ))`;
  const first = await place.json(["run", "--name", "deploy", command]);
  expect(first).toMatchObject({ cue: "secret" });
  const asked = place.json(["ask", "deploy", "Please type the deploy password", "--timeout", "100000"]);
  await hub.shows(/1 needs you.*\n.*\n▌ ◆ asks you +deploy.*\n +» Please type the deploy password/);
  await hub.enter(/» Please type the deploy password\nPassword:\n+ The agent waits for you +ctrl\+\] hand back/);
  await hub.press(...password, "Enter");
  await hub.shows(/Go on\?\n+ You have control/);
  await expect((await terminals.get("deploy")).send("mine")).rejects.toMatchObject(refused);
  await hub.press("Ctrl+]");
  const replies = [first, await asked, await place.json(["send", "deploy", "yes"])];
  expect(replies).toMatchObject([{}, { cue: "input" }, { cue: "exit", exitCode: 42 }]);
  await hub.shows("✗ exit 42");

  // The hub's own terminal stands for the person's, and its log is searched too.
  const files = readdirSync(place.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join("");
  expect(texts).toContain("Password:");
  expect(texts + JSON.stringify(replies)).not.toContain(password);
});

test("an agent that asked gets the exit code when the password ends the program", async ({ terminals, place }) => {
  const hub = await hubIn(place);
  const job = await terminals.get((await terminals.run("read -rsp 'Password: ' p; echo done; exit ${#p}")).name);
  const asked = job.ask("Password, please", { timeoutMs: 100_000 });
  await hub.shows("asks you");
  await hub.enter(/^Password:/m);
  await hub.press(..."abc", "Enter");
  await hub.shows(/✗ exit 3 *\nPassword: done\n+ It has ended +ctrl\+\] back/);
  // Keys that were meant for the program must not reach the list.
  await hub.press(..."qn", "Ctrl+]");
  expect(await asked).toMatchObject({ cue: "exit", exitCode: 3 });
  await hub.shows(/Processes {2}1 ended/);
});

test("looking takes nothing, typing takes control, and ctrl+] hands it back", async ({ terminals, place }) => {
  const app = await terminals.open("app", "cat");
  const hub = await hubIn(place);
  await hub.enter(/The agent has control; type to take it +ctrl\+\] back/);
  await app.send("agent");
  const waiting = app.wait({ until: "never", timeoutMs: 100_000 });
  await hub.shows("agent\nagent");
  await hub.press("x");
  expect(await waiting).toMatchObject({ cue: "user" });
  await hub.shows(/● you control[\s\S]*You have control +ctrl\+\] hand back/);
  await expect(app.send("mine")).rejects.toMatchObject(refused);
  // In one burst: the key must not overtake the hand-back, nor the hub end before it.
  await hub.type("y\x1dq");
  await hub.terminal.waitForExit();
  await app.send("z");
  expect(await app.screen()).toContain("xyz\nxyz");
});

test.for(["SIGTERM", "SIGHUP", "SIGKILL"])(
  "after %s the person's terminal is restored, and control stays theirs",
  async (signal, { terminals, place }) => {
    const app = await terminals.open("app", echoing("\\e[?1000h\\e[?1h"));
    const run = `sh -c 'echo $$ >pid; exec "$@"' sh "$@"`;
    const script = `stty -g >before; ${run}; until stty -g | cmp -s - before; do sleep .05; done; ${echoing()}`;
    const hub = await hubIn(place, { script });
    await hub.enter(/^ready/m);
    await hub.press("a");
    await hub.shows("You have control");
    process.kill(Number(readFileSync(join(place.dir, "pid"), "utf8")), signal);
    await hub.lacks("ctrl+]");
    await hub.shows("ready");
    await hub.press("Up");
    await hub.shows("^[[A");
    await expect(hub.terminal.click({ row: 0, col: 0 })).rejects.toThrow(/mouse/);
    expect((await hub.terminal.view()).cursor).toBeDefined();
    await expect(app.send("mine")).rejects.toMatchObject(refused);

    await hub.terminal.kill();
    const again = await hubIn(place);
    await again.shows(/1 needs you[\s\S]*You have control/);
    await again.press("q");
    await again.terminal.waitForExit();
    await expect(app.send("mine")).rejects.toMatchObject(refused);
  },
);

test("the view outlives the engine, and control stays the person's", async ({ terminals, place }) => {
  const app = await terminals.open("app", echoing());
  const hub = await hubIn(place);
  await hub.enter(/^ready/m);
  await hub.press("a");
  await hub.shows("You have control");
  process.kill((await place.json(["status"])).enginePid, "SIGKILL");
  await expect(app.send("mine")).rejects.toMatchObject(refused);
  await hub.press("b");
  await hub.shows(/^ab\n+ You have control/m);
});

test("the hub's own keys, pastes and the mouse reach the program as its modes ask", async ({ terminals, place }) => {
  await terminals.open(
    "app",
    `${echoing()} </dev/null; head -c 19 | cat -v; ${echoing("\\e[?1h\\e[?2004h\\e[?1000h")}`,
  );
  const hub = await hubIn(place);
  await hub.enter(/^ready/m);
  await hub.press("q", "x", "i", "Ctrl+C", "Alt+s", "Up");
  await hub.type("a\nb");
  await hub.type("é😀");
  await hub.press("Escape");
  await hub.shows(/^qxi\^C\^\[s\^\[\[Aa\^Mb(M-.*){6}\^\[ready/m);
  await hub.press("Up");
  await hub.type("a\nb");
  await hub.terminal.click({ row: 3, col: 4 }, { timeoutMs: 0 });
  await hub.shows("^[OA^[[200~a^Mb^[[201~^[[M %#^[[M#%#");
});

test("the program is as large as the view, up to 500×200, with its cursor in place", async ({ terminals, place }) => {
  const app = await terminals.open("app", "printf 'one\\n中> '; cat");
  const hub = await hubIn(place);
  await hub.enter(/^中>/m);
  const has = (size) => eventually(async () => expect(await app.info()).toMatchObject(size));
  await has({ cols: 80, rows: 22 });
  await eventually(async () => expect((await hub.terminal.view()).cursor).toEqual({ row: 2, col: 4 }));
  await hub.terminal.resize(600, 250);
  await has({ cols: 500, rows: 200 });
  await hub.terminal.resize(50, 10);
  await has({ cols: 50, rows: 8 });
  await app.resize(100, 30);
  // The picture that has this has the new size too.
  await app.send("seen");
  await hub.shows("seen");
  await hub.press("a");
  await has({ cols: 50, rows: 8 });
});

test("an agent has its size back by the time that it has control", async ({ terminals, place }) => {
  const app = await terminals.open("app", "cat", { cols: 150, rows: 50 });
  const hub = await hubIn(place);
  await hub.enter("type to take it");
  const asked = app.ask("Yours", { timeoutMs: 100_000 });
  await hub.shows("The agent waits for you");
  await eventually(async () => expect(await app.info()).toMatchObject({ cols: 80, rows: 21 }));
  await hub.press("Ctrl+]");
  await asked;
  expect(await app.info()).toMatchObject({ cols: 150, rows: 50 });
});

test.for([
  ["vim", "vim -u NONE -n text"],
  ["less", "less text"],
])("%s looks right, after a resize and when opened again", async ([name, command], { terminals, place, needs }) => {
  needs(name);
  const app = await terminals.open("app", `seq -f 'line %g' 200 >text; ${command}`);
  await app.expect("line 1");
  const hub = await hubIn(place);
  const same = (rows) =>
    eventually(async () => {
      const inner = (await hub.rows()).slice(1, -1).join("\n").trimEnd();
      expect(inner).toBe(await app.screen());
      expect(inner.match(/^line \d+$/gm)).toHaveLength(rows - 3);
    });
  await hub.enter("line 1");
  await same(24);
  await hub.press(..."50G");
  await hub.shows("line 50");
  await hub.terminal.resize(100, 40);
  await same(40);
  await hub.press("Ctrl+]");
  // A program can miss a change of size that comes while it draws for the last one.
  await eventually(async () => expect((await app.screen()).match(/^line \d+$/gm)).toHaveLength(39));
  await app.wait();
  await hub.terminal.resize(60, 15);
  await hub.enter("line");
  await same(15);
});

test("a terminal that is killed while it shows leaves its last picture", async ({ terminals, place }) => {
  const app = await terminals.open("app", "echo last words; sleep 600");
  const hub = await hubIn(place);
  await hub.enter(/^last words/m);
  await app.kill();
  await hub.shows(/last words\n+ It has ended/);
  await hub.press("Escape");
  await hub.shows("Processes");
});

test("without a terminal it fails, and says what an agent can do", async ({ place }) => {
  const { status, stdout, stderr } = await place.cli(["hub"]);
  expect([status, stdout]).toEqual([125, ""]);
  expect(stderr).toMatch(/needs a terminal.*termcue ask.*\[notATerminal\]/);
});
