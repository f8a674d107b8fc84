// Pi in a pane of the termcue that it uses, where each session is an origin.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { hubIn } from "../hub/driver.js";
import { BIN } from "../support/fixture.js";
import { openWorkspace } from "../tasks/fixture.js";
import { NODE, PI, test } from "./fixture.js";
import { exec, write } from "./model.js";

const terminal = (words) => exec(`${process.execPath} ${BIN} terminal ${words}`);
const task = (command) =>
  terminal(`create-tab --request-id ${crypto.randomUUID()} --cwd / --policy keep -- /bin/sh -c '${command}'`);

/** Has the session make these calls, and gives the last one's result. */
async function calls(pi, { say, shows }, ...steps) {
  const end = `Done ${pi.model.requests.length}.`;
  await say("go", ...steps, end);
  await shows(end);
  return pi.model.results().at(-1);
}

test("a session asks, the hub allows, a task runs, /reload keeps the grant, and the next session ends it", async ({
  pi,
  place,
}) => {
  const ui = await pi.open({ inPane: true });
  const hub = await hubIn(place, { cols: 140 });
  await hub.shows(/ pi .* origin Pi \w{8} /);
  const list = () => calls(pi, ui, terminal("list"));
  expect(await list()).toContain("permissionRequired");
  await hub.shows(/Let Pi \w{8} run terminal tasks\?/);
  await hub.choose("Allow");
  await hub.press("o");
  await hub.shows("● allowed");
  expect(await calls(pi, ui, task("sleep 600"))).toContain('"taskID"');
  await ui.say("/reload");
  await ui.shows("Reloaded");
  expect(await list()).toMatch(/"tasks":\[\{.*"state":"running"/);

  await ui.say("/new");
  await hub.shows(/1 registered.*\n.*○ not asked/);
  await ui.lacks("Done");
  expect(await list()).toContain("permissionRequired");
  await hub.choose("Allow");
  await hub.shows("● allowed");
  expect(await list()).toContain('"tasks":[]');

  await ui.say("/resume");
  await ui.shows(/› go/);
  await ui.say("");
  await hub.shows(/1 registered.*\n.*○ not asked/);
  await ui.shows(/Resumed/);
  expect(await list()).toContain("permissionRequired");
  await hub.choose("Allow");
  await hub.shows("● allowed");
  await ui.say("/fork");
  await ui.shows(/Fork from/);
  await ui.press("enter");
  await hub.shows(/1 registered.*\n.*○ not asked/);
  await ui.shows(/Forked/);
  await ui.press("ctrl+u");
  await ui.say("/quit");
  await hub.shows("No agent is registered");
});

test("`termcue agent --allow` grants the first session only", async ({ pi }) => {
  const ui = await pi.open({ inPane: true, under: [process.execPath, BIN, "agent", "--allow", "--"] });
  expect(await calls(pi, ui, task("true"))).toContain('"taskID"');
  await ui.say("/new");
  await ui.lacks("Done");
  expect(await calls(pi, ui, terminal("list"))).toContain("permissionUnavailable");
});

test("so it does with no terminal, and a subagent that Pi starts shares it", async ({ pi, place }) => {
  const subagent = { name: "bash", args: { command: `${NODE} ${PI} -p inner </dev/null` } };
  pi.model.script.push(subagent, task("true"), "Inner done.", terminal("list"));
  const run = await place.cli(["agent", "--allow", "--", NODE, PI, "-p", "go"], { env: pi.env });
  expect(run).toMatchObject({ status: 0, stderr: "" });
  expect(pi.model.results().at(-1)).toMatch(/"tasks":\[\{"taskID"/);
});

test("/ps has the origin's own commands and its subagents', and nothing of the workspace", async ({ pi, place }) => {
  pi.put("extensions/companions.js", readFileSync(new URL("stand-ins.js", import.meta.url), "utf8"));
  pi.put("termcue.json", { processHubPresentation: "fullscreen" });
  await place.cli(["open", "stranger", "cat"]);
  await place.cli(["ask", "stranger", "--timeout", "0", "Not for Pi"]);
  const ui = await pi.open({ inPane: true, cols: 100, under: [process.execPath, BIN, "agent", "--allow", "--"] });
  const { say, shows, press, text } = ui;
  await calls(pi, ui, task("sleep 601"));
  await say("/child", exec("cat", { tty: true }), "Started.");
  await shows("The child runs");
  await calls(pi, ui, exec("read -sp 'Password: ' x; read -p 'Sure? ' y; exit ${#x}", { tty: true }));
  await say("/ps");
  await shows(/▌ ◆ password +session 1 .* this agent.*\n.*session 1 +cat +root\/child/);
  await press("n", "o", "t");
  expect(await text()).not.toMatch(/stranger|sleep 601|Not for Pi|n shell|origins|TASK/);
  await press("enter");
  await shows(/^Password:/m);
  await say("hunter2", write(1, "y\n"), "All done.");
  await shows(/Sure\?[\s\S]*You have control/);
  // `termcue agent` keeps ctrl+] for itself.
  await press("ctrl+\\", "q");
  await shows("All done");
  expect(pi.model.results().at(-1)).toContain("exited with code 7");
  expect(await calls(pi, ui, terminal("list"))).toContain("taskID");

  await say("/ps");
  await shows(/▌ ◇ wants input +session 1 +cat/);
  await press("enter");
  await shows("type to take it");
  await say("to the child");
  await shows(/to the child *\nto the child/);
});

test("Pi works where its session cannot be registered", async ({ pi, place }) => {
  const env = { TERMCUE_TERMINAL: "gone", TERMCUE_HOME: `${place.stateDir}/${"x".repeat(300)}` };
  pi.model.script.push("Hello.");
  expect(await pi.run(["-p", "go"], env)).toMatchObject({ status: 0, stdout: "Hello.\n" });
  pi.model.script.push(terminal("list"));
  expect(await pi.run(["-p", "go"], { TERMCUE_TERMINAL: "gone" })).toMatchObject({ status: 0, stderr: "" });
  expect(pi.model.results()[0]).toContain("invalidSession");
});

test("a new session finds the last one's server, but not what a person typed in, nor anything after a denial", async ({
  pi,
  place,
}) => {
  const ui = await pi.open({ inPane: true });
  const person = await openWorkspace(place);
  const termcue = (words) => exec(`${process.execPath} ${BIN} ${words}`);
  const newSession = async () => {
    const [{ id }] = (await person.now()).origins;
    await ui.say("/new");
    await person.until(({ origins }) => origins.length === 1 && origins[0].id !== id);
    await ui.lacks("Done");
  };
  await calls(pi, ui, termcue("open dev cat"), termcue("open typed cat"));
  await person.type({ name: "typed" }, "hunter2\r");
  await newSession();
  expect(await calls(pi, ui, termcue("send dev hello"))).toContain("hello");
  expect(await calls(pi, ui, termcue("screen typed"), terminal("list"))).toContain("permissionRequired");
  expect(pi.model.results().at(-2)).toContain("accessDenied");
  await person.reply(false);
  await newSession();
  expect(await calls(pi, ui, termcue("screen dev"))).toContain("accessDenied");
  person.close();
});
