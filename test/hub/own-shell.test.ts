import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/mcp.js";
import { hubIn } from "./driver.js";

const TOKEN = "ghp_0123456789abcdefghijklmnop";

async function ownShell(place) {
  writeFileSync(join(place.home, ".bashrc"), "PS1='mine> '\n");
  const hub = await hubIn(place, { mask: false, env: { SHELL: "/bin/bash", API_TOKEN: TOKEN } });
  await hub.press("n");
  await hub.shows(/^ shell-1 .* you .*\n(.*\n)*mine>\n+ Your shell: agents cannot reach it +ctrl\+\] back/);
  return hub;
}

test("n opens the person's usual shell, unmasked, which stays until they end it", async ({ place }) => {
  const hub = await ownShell(place);
  await hub.type("echo $API_TOKEN\r");
  await hub.shows(`\n${TOKEN}\n`);
  await hub.press("Ctrl+]", "q");
  await hub.terminal.waitForExit();
  const again = await hubIn(place);
  await again.shows(/▌ ○ at prompt +shell-1 .* you /);
  await again.press("x");
  await again.shows("1 ended");
  await again.terminal.kill();
  await (await hubIn(place)).shows("No terminals yet");
});

test("no agent's call reaches it, by the library, the command line or MCP", async ({ place, terminals, host }) => {
  const hub = await ownShell(place);
  const name = "shell-1";
  for (const agent of [terminals, await place.connect({ space: "personal", owner: "person" })]) {
    expect(await agent.list()).toEqual([]);
    await expect(agent.get(name)).rejects.toMatchObject({
      code: expect.stringMatching(/terminalNotFound|accessDenied/),
    });
    await agent.killOwn();
    await agent.killAll();
  }

  expect((await place.json(["ls", "--all"])).map((info) => info.name)).toEqual(["hub"]);
  const calls = [["read"], ["screen"], ["send", "echo intruder"], ["press", "Ctrl+D"], ["wait"], ["export"], ["kill"]];
  for (const space of [[], ["--space", "personal"]]) {
    for (const [verb, ...rest] of calls) {
      const { error } = await place.json([verb, ...space, name, ...rest]);
      expect(error?.code, verb).toMatch(/terminalNotFound|accessDenied/);
    }
    expect(await place.json(["kill", "--all", ...space])).toEqual([]);
  }

  const { call, text } = await host();
  expect(await text("ls", { all: true })).not.toContain(name);
  for (const [tool, args] of [["read"], ["screen"], ["send", { text: "echo intruder" }], ["kill"]]) {
    expect(await call(tool, { name, ...args }), tool).toMatchObject({ isError: true });
  }

  await hub.type("echo $((6*7))\r");
  await hub.shows(/\n42\nmine>/);
  await hub.lacks("intruder");
});

test("it is at its prompt only while the shell itself waits for input", async ({ place }) => {
  const hub = await ownShell(place);
  await hub.shows("○ at prompt");
  await hub.type("cat\r");
  await hub.shows("◇ wants input");
  await hub.press("Ctrl+D");
  await hub.shows("○ at prompt");
});

test("it opens in a workspace whose space is only a name", async ({ place }) => {
  await (await place.connect({ space: "dev" })).open("app", "cat");
  const hub = await hubIn(place, { env: { SHELL: "/bin/sh" } });
  await hub.press("t", "n");
  await hub.shows("Your shell");
  await hub.type("echo in-$(basename $PWD)\r");
  await hub.shows("in-work");
});

test("what is typed while the shell starts goes to it, and not to the list", async ({ place, terminals }) => {
  const app = await terminals.open("app", "sleep 600");
  const hub = await hubIn(place, { env: { SHELL: "/bin/sh" } });
  await hub.type("nexit 7\r");
  await hub.shows(/shell-1.*exit 7 *\n[\s\S]*It has ended/);
  expect(await app.info()).toMatchObject({ status: "running" });
});
