import { expect } from "vitest";
import { BIN, eventually } from "../support/fixture.js";
import { startOrigin } from "../support/origin.js";
import { personAt } from "../support/person.js";
import { button, enter, openShell, pane, row, screenOf, shows, test, titled, withKeyboard } from "./fixture.js";

const approvalOf = (page) => page.getByRole("alertdialog");
const grantsOf = (page) => page.getByRole("region", { name: "Grants" });
const codeOf = async (agent) => (await agent.terminal("list")).error?.code;

test("an agent asks, the person allows and types a password, the task closes, and the grant is revoked", async ({
  place,
  page,
}) => {
  const agent = await startOrigin(place);
  expect(await codeOf(agent)).toBe("permissionRequired");
  await titled(page, /^\(1\) Needs you/);
  expect(await approvalOf(page).getByRole("heading").textContent()).toContain("node");
  await button(approvalOf(page), "Allow").click();
  await grantsOf(page).getByText("Allowed").waitFor();
  await titled(page, /^work/);

  const script = 'read -sp "Password: " word; echo; read -p "${#word} letters. Go on? "; test "$word" = sesame';
  const launch = ["/bin/bash", "-c", script];
  const task = (await agent.terminal("split", { policy: "close-on-success" }, launch)).task.taskID;
  const split = pane(page, "bash");
  await shows(split, "Password:");
  expect(await page.locator(".pane").count()).toBe(2);

  await agent.terminal("request-user-input", { task });
  await split.getByText("asks you to type here").waitFor();
  await titled(page, /Needs you/);
  await split.locator(".screen").click();
  await enter(page, "sesame");
  await shows(split, "6 letters");
  const { revision } = (await agent.terminal("read", { task })).snapshot.task;
  expect((await agent.terminal("send-key", { task, revision, key: "enter" })).error.code).toBe("userControlsPane");

  await button(split, "Return Control").click();
  const returned = await agent.until(task, (snapshot) => snapshot.task.owner === "agent");
  await agent.terminal("send-key", { task, revision: returned.task.revision, key: "enter" });
  await split.waitFor({ state: "detached" });
  const { snapshot } = await agent.terminal("read", { task });
  expect(snapshot.task).toMatchObject({ state: "succeeded", exitCode: 0 });
  expect(snapshot.text).not.toContain("sesame");

  await button(grantsOf(page), "Revoke").click();
  await grantsOf(page).getByText("Revoked").waitFor();
  expect(await codeOf(agent)).toBe("permissionRevoked");

  await button(grantsOf(page), "Retry").click();
  await grantsOf(page).getByText("Has not asked").waitFor();
  expect(await codeOf(agent)).toBe("permissionRequired");
  await button(approvalOf(page), "Deny").click();
  await grantsOf(page).getByText("Denied").waitFor();
  expect(await codeOf(agent)).toBe("permissionDenied");

  await button(grantsOf(page), "Forget").click();
  await button(page.getByRole("dialog"), "Forget").click();
  await grantsOf(page).waitFor({ state: "detached" });
  expect(await codeOf(agent)).toBe("staleSession");
});

test("no question, split or focus takes the keyboard from someone who types", async ({ place, page }) => {
  const agent = await startOrigin(place);
  await pane(page, "node").waitFor();
  await openShell(page, "Control+Shift+D");
  const shell = pane(page, "Shell");
  await page.keyboard.type("echo one");

  await agent.terminal("list");
  await button(approvalOf(page), "Allow").click({ trial: true });
  await enter(page, " two");
  await shows(shell, /^one two$/m);
  expect(await codeOf(agent)).toBe("permissionRequired");
  // Even once the person has turned to the dialog, only its button answers.
  for (const key of ["Control+Shift+A", "Enter", "Space"]) await page.keyboard.press(key);
  expect(await codeOf(agent)).toBe("permissionRequired");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await grantsOf(page).getByText("Allowed").waitFor();

  await withKeyboard(page).waitFor();
  await page.keyboard.type("echo three");
  await agent.terminal("split", { focus: true, direction: "down" }, ["/bin/cat"]);
  await pane(page, "cat").waitFor();
  await page.keyboard.type(" four");
  const { task } = await agent.terminal("create-tab", { focus: true }, ["/usr/bin/tee"]);
  await page.getByText("An agent wants you to see tee").waitFor();
  await enter(page, " five");
  await shows(shell, /^three four five$/m);
  expect((await screenOf(pane(page, "cat"))).trim()).toBe("");

  await page.keyboard.press("Control+Shift+A");
  await withKeyboard(page).and(pane(page, "tee")).waitFor();
  const closing = agent.terminal("close", { task: task.taskID });
  await button(approvalOf(page), "Close it").click();
  expect((await closing).task.state).toBe("cancelled");
  // The keys that were meant for it go nowhere.
  await pane(page, "tee").waitFor({ state: "detached" });
  await page.locator(".pane").first().waitFor();
  expect(await withKeyboard(page).count()).toBe(0);
});

test("an agent's focus shows its task to someone who only watches, and gives it no keys", async ({ place, page }) => {
  const agent = await startOrigin(place, { allow: true });
  await pane(page, "node").waitFor();
  const task = (await agent.terminal("create-tab", { focus: true }, ["/bin/sh", "-c", "echo up; cat"])).task.taskID;
  await shows(pane(page, "sh"), "up");
  expect(await withKeyboard(page).count()).toBe(0);

  await button(pane(page, "sh"), "Take Control").click();
  await agent.until(task, (snapshot) => snapshot.task.owner === "user");
  await button(page, "Return Control").waitFor();
  await page.keyboard.press("Control+]");
  await agent.until(task, (snapshot) => snapshot.task.owner === "agent");

  await button(grantsOf(page), "Revoke").click();
  await pane(page, "sh").getByText("this is yours").waitFor();
  expect(await button(page, /Control/).count()).toBe(0);
});

test("looking leaves an agent's terminal as it is, and its question shows whole", async ({ page, terminals }) => {
  const script = 'read -sp "Password: "; echo; stty size; read';
  const terminal = await terminals.open("deploy", script, { cols: 200, rows: 70 });
  await shows(page, "Password:");
  await row(page, "deploy Wants a password").click();
  await withKeyboard(page).waitFor();
  expect(await terminals.list()).toMatchObject([{ cols: 200, rows: 70 }]);

  const message = `${"Please type the deploy password. ".repeat(8)}Thank you.`;
  const asking = terminal.ask(message);
  await page.getByText(message).waitFor();
  await eventually(async () => expect((await terminal.info()).cols).toBeLessThan(200));
  await enter(page, "sesame");
  await shows(page, /^\d+ \d+$/m);
  await button(page, "Return Control").click();
  expect((await asking).cue).toBe("input");
  expect(await terminal.info()).toMatchObject({ cols: 200, rows: 70 });
});

test("an agent that a person is attached to keeps that window's size and its name, and is not closed unasked", async ({
  page,
  terminals,
}) => {
  const script = "while read -p 'Say: '; do stty size; done";
  const person = await personAt(terminals, ["agent", "--", "bash", "-c", script]);
  const agent = pane(page, "bash -c");
  await shows(agent, "Say:");
  await person.press("Enter");
  await shows(agent, "23 80");
  await button(agent, "Close pane").click();
  await button(page.getByRole("dialog"), "Cancel").click();
  await person.press("Enter");
  await shows(agent, /23 80.*23 80/s);

  await button(grantsOf(page), "Forget").click();
  await button(page.getByRole("dialog"), "Forget").click();
  await grantsOf(page).waitFor({ state: "detached" });
  await row(page, /^bash -c .* Wants input/).waitFor();
  await person.press("Enter");
  await shows(agent, /23 80.*23 80.*23 80/s);
});

test("an agent that is started in one of the page's shells follows its pane's size", async ({ page }) => {
  await openShell(page);
  const script = 'until [ "$(tput cols)" -lt 70 ]; do sleep 0.05; done; echo narrow-$((1)); read';
  await enter(page, `${BIN} agent -- bash -c '${script}'`);
  await grantsOf(page).waitFor();
  await page.keyboard.press("Control+Shift+D");
  await shows(pane(page, "bash -c"), "narrow-1");
});
