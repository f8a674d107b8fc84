import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { eventually, isAlive } from "../support/fixture.js";
import { test } from "./fixture.js";
import { exec, write } from "./model.js";

const soon = { yield_time_ms: 250 };
const sleeper = (name, more = soon) => exec(`echo $$ > ${name}; exec sleep 600`, more);
const pidIn = (place, name) => eventually(() => Number(/^\d+\n/.exec(readFileSync(join(place.dir, name), "utf8"))[0]));
const ends = (pid) => eventually(() => expect(isAlive(pid)).toBe(false));
const FILLER = `${"Filler.\n\n".repeat(30)}Filled.`;
const release = (place) => place.cli(["run", "--pipe", "echo > go"]);

test("rows show commands, their newest output, terminals and failures", async ({ pi, place }) => {
  writeFileSync(join(place.dir, "a.txt"), "kept back\n");
  const { say, shows, text, click } = await pi.open({ rows: 50 });
  expect(existsSync(place.stateDir)).toBe(false);
  await say(
    "go",
    exec("cat a.txt && grep -r back . | head -3"),
    exec("seq 101 120; exit 3"),
    exec("printf '1%%\\r99%%\\n\\e[31m中\\e[0m\\n'; read -p 'Name? ' x; echo hi $x", { tty: true }),
    write(1, "Ada\n"),
    write(9, ""),
    "Finished.",
  );
  await shows(/Finished/);
  await shows(/│ 99%\n +│ 中\n +│ Name\? Ada\n +│ hi Ada/);
  const screen = await text();
  expect(screen).toMatch(/✓ Explored .*\n +Read a.txt\n +Search back in \./);
  expect(screen).toMatch(/✗ \$ seq 101 120; exit 3 {20,}exit 3 · \d+m?s\n +│ ▸ 14 earlier lines \(ctrl\+o\)\n +│ 115/);
  expect(screen.match(/✗ write_stdin.*|kept back/g)).toEqual(["✗ write_stdin to session 9"]);
  await click("earlier lines");
  await shows(/│ 101\n/);
});

test("a waiting call shows its output, and a resumed session shows how it ended", async ({ pi, place }) => {
  const { say, shows, lacks } = await pi.open();
  await place.cli(["run", "--pipe", "mkfifo go"]);
  const command = "echo EARLY$?; cat go; read -p 'More? ' x; echo LAST$?; exit 2";
  await say("go", exec(command, { tty: true, yield_time_ms: 30_000 }), write(1, "\n"), "Finished.");
  await shows(/│ EARLY0/);
  expect(pi.model.requests).toHaveLength(1);
  await release(place);
  const ended = /exit 2 · session 1[\s\S]*│ LAST0[\s\S]*Finished/;
  await shows(ended);
  await say("/new");
  await lacks(/Finished/);
  await say("/resume");
  await shows(/› go/);
  await say("");
  await shows(ended);
});

test("a row stays live, the widget stands in for it and opens the hub, and the end wakes the agent once", async ({
  pi,
  place,
}) => {
  const { say, shows, lacks, click, press, text } = await pi.open();
  await say("go", exec("mkfifo go; cat go; echo LATE$?; sleep 600", soon), "Started.");
  await shows(/sleep 600 +session 1[\s\S]*Started/);
  await eventually(() => expect(existsSync(join(place.dir, "go"))).toBe(true));
  await release(place);
  await shows(/│ LATE0/);
  await lacks(/1 process/);
  await say("more", FILLER, "Noted.");
  const widget = /Filled[\s\S]*sleep 600 +session 1[\s\S]*1 process · \/ps/;
  await shows(widget);
  await press("pageup", "pageup", "pageup", "pageup", "pageup", "pageup");
  await shows(/^(?![\s\S]*1 process)[\s\S]*│ LATE0/);
  await press("pagedown", "pagedown", "pagedown", "pagedown", "pagedown", "pagedown");
  await shows(widget);
  await click(
    "--row",
    String((await text()).split("\n").findLastIndex((row) => row.includes("mkfifo")) + 1),
    "--col",
    "9",
  );
  await shows(/^ session 1 [\s\S]*pipe: no input/);
  await press("x");
  await shows(/SIG/);
  await press("q", "q");
  await shows(/Session 1 .* exited with code[\s\S]*Noted/);
  await lacks(/1 process/);
  expect(pi.model.notices()).toHaveLength(1);
});

test("the person types a password in the hub, and it is in no file and no request", async ({ pi, place }) => {
  pi.put("keybindings.json", { "processes.open": ["alt+s"] });
  const { say, shows, press, lacks } = await pi.open();
  await say("go", exec("read -sp 'Password: ' x; read -p 'Sure? ' y; exit ${#x}", { tty: true }), FILLER);
  await shows(/Filled[\s\S]*1 waiting for you/);
  expect(pi.model.results()[0]).toContain("/ps");
  await press("alt+s");
  await shows(/this agent/);
  await press("enter");
  await shows(/ctrl\+\]/);
  await say("hunter2", write(1, "y\n"), "All done.");
  await shows(/Sure\?/);
  await press("ctrl+]");
  await shows(/this agent[\s\S]*close/);
  await press("alt+s");
  await shows(/All done/);
  await lacks(/waiting for you/);
  expect(pi.model.notices()).toEqual([expect.stringContaining("is waiting for input")]);
  expect(pi.model.results()[1]).toContain("exited with code 7");
  const files = [place.stateDir, pi.folder]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
    .filter((path) => statSync(path).isFile());
  expect(files.filter((path) => readFileSync(path).includes("hunter2"))).toEqual([]);
  expect(JSON.stringify(pi.model.requests)).not.toContain("hunter2");
});

test("a terminal handed over with `termcue ask` is announced, and reached from /ps", async ({ pi, place }) => {
  const { say, shows, press } = await pi.open();
  await place.cli(["open", "login", "read -p 'Code? ' x; exit $x"]);
  await place.cli(["ask", "login", "--timeout", "0", "Type the code"]);
  await shows(/An agent needs you in login[\s\S]*◆ Type the code/);
  await say("/ps");
  await shows(/◆ asks you/);
  await press("enter");
  await shows(/The agent waits for you/);
  await say("5");
  expect((await place.json(["wait", "login", "--exit"])).exitCode).toBe(5);
});

test("Escape ends only the awaited command, and later news does not restart the run", async ({ pi, place }) => {
  const { say, shows, press } = await pi.open();
  await say("go", sleeper("kept"), sleeper("awaited", { yield_time_ms: 30_000 }));
  const [kept, awaited] = [await pidIn(place, "kept"), await pidIn(place, "awaited")];
  await press("escape");
  await ends(awaited);
  await shows(/■ \$ echo \$\$ > awaited.* stopped/);
  expect(isAlive(kept)).toBe(true);
  process.kill(kept);
  await shows(/Session 1 .* exited with code 143/);
  await say("carry on", "Carrying on.");
  await shows(/Carrying on/);
  expect(pi.model.requests).toHaveLength(3);
  expect(JSON.stringify(pi.model.requests[2].messages.slice(-2))).toMatch(/Session 1.*carry on/);
});

test("/reload and quitting end every command", async ({ pi, place }) => {
  const { say, shows, terminal } = await pi.open({ args: ["--tui-mode", "regular"] });
  await say("go", sleeper("first"), "One.");
  const first = await pidIn(place, "first");
  await shows(/session 1[\s\S]*One\./);
  await say("/reload");
  await ends(first);
  await shows(/■ \$ echo \$\$ > first.* stopped[\s\S]*Reloaded/);
  await say("again", sleeper("second"), "Two.");
  const second = await pidIn(place, "second");
  await shows(/Two\./);
  expect(pi.model.results().at(-1)).toContain("session ID 1");
  await say("/quit");
  expect((await terminal.waitForExit()).exitCode).toBe(0);
  expect(isAlive(second)).toBe(false);
  expect((await place.json(["status"])).running).toBe(0);
});

test("a row that has left the screen does not make Pi write its transcript again", async ({ pi, place }) => {
  const { say, shows, terminal } = await pi.open({ args: ["--tui-mode", "regular"] });
  await place.cli(["run", "--pipe", "mkfifo go"]);
  await say("go", exec("while cat go; do echo LATE$?; done", soon), "Started.");
  await shows(/Started/);
  await release(place);
  await shows(/│ LATE0/);
  await say("more", FILLER);
  await shows(/Filled[\s\S]*1 process/);
  const clears = async () => readFileSync((await terminal.info()).logs.raw, "latin1").split("\x1b[2J").length;
  const before = await clears();
  await release(place);
  await say("again", exec("sleep 1"), "Slept.");
  await shows(/Slept/);
  expect(await clears()).toBe(before);
});

test("settings apply at once, from the command and from the file", async ({ pi }) => {
  const { say, shows } = await pi.open();
  await say("/termcue defaultOutputTokens 7");
  await shows(/cannot be "7"/);
  await say("/termcue defaultExecYieldMs 1000");
  await shows(/is now 1000/);
  await say("go", exec("sleep 600"), "Started.");
  await shows(/Started/);
  expect(JSON.stringify(pi.model.requests[0].tools)).toContain("30000. Default 1000.");
  pi.put("termcue.json", { activityIndicator: "static", processWidgetIndicator: "off" });
  await shows(/● \$ sleep 600/);
  await say("more", FILLER);
  await shows(/\n {3}sleep 600/);
});

test("stand-ins for the companions get the settings, the action, a tab and subagents' commands", async ({
  pi,
  place,
}) => {
  pi.put("extensions/companions.js", readFileSync(new URL("stand-ins.js", import.meta.url), "utf8"));
  const { say, shows } = await pi.open({ cols: 100, rows: 30 });
  await place.cli(["open", "stranger", "cat"]);
  await (await place.connect({ owner: "pi:child:1" })).open("theirs", "sleep 601");
  await say("/choose");
  await shows(/6 settings; Processes/);
  await say("go", "Hello.");
  await shows(/Hello/);
  expect(JSON.stringify(pi.model.requests[0].tools)).toContain("tokens. Default 2500.");
  await say("/act");
  await shows(/^(?![\s\S]*stranger)[\s\S]*TAB Processes[\s\S]*sleep 601.*root\/child/);
});

test("an open Pi lets termcue go idle, and does not start it again", async ({ pi, place }) => {
  vi.stubEnv("TERMCUE_IDLE_MS", "3000");
  const { say, shows, press } = await pi.open();
  const keeper = async () => (await place.json(["status"])).keeperPid;
  await say("go", exec("echo $PPID > keeper"), "One.");
  await ends(await pidIn(place, "keeper"));

  await say("/ps");
  await shows(/No terminals yet/);
  const started = await keeper();
  await place.cli(["stop"]);
  await shows(/termcue has stopped[\s\S]*s start termcue/);
  expect([isAlive(started), (await place.json(["stop"])).stopped]).toEqual([false, false]);
  await press("q");
  await shows(/One\./);
  await say("again", exec("echo $((6*7))"), "Two.");
  await shows(/│ 42[\s\S]*Two\./);
});
