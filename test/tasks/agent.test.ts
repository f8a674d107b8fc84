import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BIN } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { personAt } from "../support/person.js";
import { codeOf, test } from "./fixture.js";

test("with no terminal, the agent has the standard streams and gives the exit status", async ({ place }) => {
  const result = await place.cli(["agent", "--", "sh", "-c", "cat; echo $1 >&2; exit 7", "sh", "--json"], {
    input: "in",
  });
  expect(result).toEqual({ status: 7, stdout: "in", stderr: "--json\n" });
  expect((await place.cli(["agent", "--", "sh", "-c", "kill $$"])).status).toBe(143);
  expect(await place.cli(["agent", "--", "no-such-agent"])).toMatchObject({
    status: 125,
    stderr: expect.stringContaining("commandNotFound"),
  });
  expect((await place.cli(["agent"])).stderr).toContain("termcue agent -- COMMAND");
});

test("the agent's status stands even if termcue cannot be told of its end", async ({ place }) => {
  const { status } = await place.cli([
    "agent",
    "--",
    "sh",
    "-c",
    'mv "$TERMCUE_HOME" away; touch "$TERMCUE_HOME"; exit 7',
  ]);
  rmSync(place.stateDir);
  renameSync(join(place.dir, "away"), place.stateDir);
  expect(status).toBe(7);
});

test("a signal reaches the agent", async ({ place }) => {
  const origin = await startOrigin(place);
  process.kill(origin.pid, "SIGTERM");
  expect(await origin.exited).toEqual([143, null]);
});

test("in a terminal, the agent gets a pane that only the person reaches", async ({ terminals, person, place }) => {
  const script = `node ${BIN} terminal list; node ${BIN} screen --space personal agent-1; read -p "Word? " word; echo "got $word"; exit 7`;
  const outer = await personAt(terminals, ["agent", "--allow", "--", "bash", "-c", script], { cols: 300 });
  const { screen } = await outer.expect("Word?");
  const snapshot = await person.now();
  expect(snapshot.panes[snapshot.origins[0].pane].terminal).toBe(
    snapshot.terminals.find(({ name }) => name === "agent-1").terminalId,
  );
  expect(screen).toContain(`"originPaneID":"${snapshot.origins[0].pane}"`);
  expect(snapshot.origins[0].pid).toBe(snapshot.terminals.find(({ name }) => name === "agent-1").pid);
  expect(screen).toContain("accessDenied");
  expect(screen).toContain("agent-1 · your keys go to the agent");
  expect((await place.cli(["screen", "--space", "personal", "agent-1"])).stderr).toContain("accessDenied");
  await outer.type("yes\r");
  expect(await outer.waitForExit()).toMatchObject({ exitCode: 7, screen: expect.stringContaining("got yes") });
  expect(await person.now()).toMatchObject({ origins: [], terminals: [{ name: "person" }] });
});

test("a person who leaves is told how to come back, and the grant lasts", async ({ terminals, person }) => {
  const outer = await personAt(terminals, ["agent", "--allow", "--", "cat"]);
  await outer.press("Ctrl+]");
  expect((await outer.waitForExit()).screen).toContain("termcue attach agent-1");
  const [{ pane, grant }] = (await person.now()).origins;
  expect(grant).toBe("granted");
  await person.arrange({ close: pane });
  expect((await person.now()).origins).toEqual([]);
});

test("in a person's own pane, the agent runs right there, and the shell is theirs again afterwards", async ({
  person,
}) => {
  const { pane } = await person.openPane({});
  const shell = await person.terminalOf({ paneID: pane });
  await person.type(shell, `${process.execPath} ${BIN} agent -- head -1\r`);
  const snapshot = await person.until((each) => each.origins.length > 0 && each);
  expect(snapshot).toMatchObject({ origins: [{ pane, name: "head -1" }], terminals: [{ personal: true }] });
  await person.type(shell, "line\r");
  await person.until(({ origins }) => origins.length === 0);
  await person.type(shell, `${process.execPath} ${BIN} agent --allow -- true && exit\r`);
  await person.until(({ workspaces }) => workspaces.length === 0);
});

test("an agent that an origin starts is another origin, and has to ask", async ({ origin }) => {
  const { stdout } = await origin.cli(["agent", "--", "node", BIN, "terminal", "list"]);
  expect(codeOf(JSON.parse(stdout))).toBe("permissionUnavailable");
  expect(codeOf(await origin.terminal("list"))).toBe("list");
});

test("the question names the agent that started this one", async ({ origin, person }) => {
  const script = `node ${BIN} terminal list; while [ ! -e done ]; do sleep 0.05; done`;
  const running = origin.cli(["agent", "--", "sh", "-c", script]);
  const { details } = await person.reply(false);
  await origin.exec(["touch", "done"]);
  await running;
  expect(details).toContainEqual(expect.stringContaining("Another agent started it: node -e"));
});

test("a secret in the agent's arguments is not shown to the person", async ({ place, person }) => {
  const env = { API_TOKEN: "s3cr3t-value-123456" };
  const script = `node ${BIN} terminal list; while [ ! -e done ]; do sleep 0.05; done`;
  const running = place.cli(["agent", "--", "sh", "-c", script, env.API_TOKEN], { env });
  const snapshot = await person.until((each) => each.approvals.length > 0 && each);
  await place.cli(["run", "touch done"]);
  await running;
  expect(snapshot.origins[0].name).toContain("***");
  expect(JSON.stringify(snapshot)).not.toContain(env.API_TOKEN);
});
